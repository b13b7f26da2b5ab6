package main

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

// A write copies a table to a file, or to folders by a key. If it is printed, rddc
// selects the rows in that format into a pipe, and DuckDB copies them to nowhere.
type write struct{ name, table, format, file, key, printed string }

func (w write) copyTo(path string) race.Query {
	options := "FORMAT " + w.format
	if w.key != "" {
		options += ", PARTITION_BY (" + w.key + ")"
	}
	return race.Query{Name: w.name, Text: fmt.Sprintf("COPY %s TO %s (%s)", w.table, oracle.Quote(path), options)}
}

func (w write) statement(data race.Folder) race.Query {
	if w.printed != "" {
		return race.Query{Name: w.name, Text: "SELECT * FROM " + w.table}
	}
	return w.copyTo(filepath.Join(data.Path("ours"), w.file))
}

// sides returns DuckDB's and rddc's, once DuckDB has read back what rddc writes.
func (w write) sides(data race.Folder, db *sql.DB, job race.Job) (theirs, ours race.Side, err error) {
	q, path := w.statement(data), filepath.Join(data.Path("ours"), w.file)
	theirs = afresh(race.DuckDB(db, w.copyTo(filepath.Join(data.Path("theirs"), w.file))), data.Path("theirs"))
	ours = afresh(job.Side(q), data.Path("ours"))
	if _, err = ours.Run(); err == nil && w.printed != "" {
		var text []byte
		if text, err = job.Output(q, w.printed, *workers); err == nil {
			err = os.WriteFile(path, text, 0o666)
		}
		theirs, ours.Run = race.DuckDB(db, w.copyTo(os.DevNull)), func() (race.Result, error) {
			took, err := race.Timed(io.Discard, job.Command(q, w.printed))
			return race.Result{Took: took}, err
		}
	}
	if err == nil {
		err = w.check(db, path)
	}
	return theirs, ours, err
}

// check compares the number of rows and the sum of their hashes with the table's.
func (w write) check(db *sql.DB, path string) error {
	stored, err := columnsOf(db, w.table, w.key)
	if err != nil {
		return err
	}
	if w.key != "" {
		path += "/*/*"
	}
	names, err := oracle.Texts(db, fmt.Sprintf("SELECT string_agg(column_name || '::' || column_type, ', ') FROM (DESCRIBE %s)", w.table))
	if err != nil {
		return err
	}
	digest := "(SELECT [count(*), sum(hash(" + names[0][0] + "))] FROM %s)"
	var same bool
	err = db.QueryRow(fmt.Sprintf("SELECT "+digest+" = "+digest, w.table, reader(w.format, path, stored))).Scan(&same)
	if err == nil && !same {
		err = errors.New("the rows differ from the table's when DuckDB reads them")
	}
	return err
}

// afresh empties a folder before each run, outside its time.
func afresh(side race.Side, folder string) race.Side {
	return race.Side{Name: side.Name, Run: func() (race.Result, error) {
		if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o777)); err != nil {
			return race.Result{}, err
		}
		return side.Run()
	}}
}
