// Command files times rddc beside DuckDB on scans of JSON Lines and of many small files, and
// on writing each format, after checking every answer and having DuckDB read every output.
//
// Each case is a whole process of a built job. DuckDB is warm and in this process. Writes
// start from a cached table and from DuckDB's own database file, and only rddc waits for the
// disk. The best time of each counts.
package main

import (
	"database/sql"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	millions = flag.Float64("rows", 2, "how many `millions` of events to generate; there is a small file for each 200")
	runs     = flag.Int("runs", 3, "how often to time each case; 0 only checks the answers")
	only     = flag.String("queries", "", "which cases to run, such as SmallCSV,WriteJSON (default: all)")
	workers  = race.WorkersFlag()
)

const database = "files.duckdb"

//go:embed data.sql
var dataScript string

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *millions < 0.001 || *runs < 0 {
		log.Fatal("-rows must be at least 0.001, and -runs at least 0")
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	data, err := race.NewFolder(fmt.Sprintf("files-%g", *millions))
	if err != nil {
		return err
	}
	cases := slices.Clone(scans)
	for _, w := range writes {
		cases = append(cases, w.statement(data.Path("ours")))
	}
	picked, err := race.Pick(cases, *only)
	if err != nil {
		return err
	}
	if err := data.Generate(database, func(db *sql.DB) error { return fill(data, db) }); err != nil {
		return err
	}
	declarations, views := data.Declare("events", "events.parquet")+"CACHE TABLE events;\n", ""
	for _, in := range inputs {
		declarations, views = declarations+in.declaration(data), views+in.view(data)
	}
	job, err := data.Compile("job", "cache", declarations, picked)
	if err != nil {
		return err
	}
	db, err := oracle.OpenReadOnly(data.Path(database))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	db.SetMaxOpenConns(1) // which has the views
	if _, err := db.Exec(views); err != nil {
		return err
	}
	fmt.Printf("\nFiles, %g million events\n%-15s %10s %10s %7s\n", *millions, "case", "DuckDB ms", "rddc ms", "ratio")
	for _, q := range picked {
		if err := compare(data, db, job, q); err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
	}
	return errors.Join(os.RemoveAll(data.Path("ours")), os.RemoveAll(data.Path("theirs")))
}

func fill(data race.Folder, db *sql.DB) error {
	if _, err := db.Exec(fmt.Sprintf("SET VARIABLE rows = %.0f;", *millions*1e6) + race.Draws + dataScript); err != nil {
		return err
	}
	err := errors.Join(data.Export(db, "events", "events.parquet"), data.Export(db, "events", "flat.jsonl"), data.Export(db, "nested", "nested.jsonl"))
	for _, format := range []string{"csv", "json", "parquet"} {
		err = errors.Join(err, exportSmall(db, data.Path("small-"+format), format))
	}
	return err
}

// exportSmall writes a tenth of the events, in files of 20.
func exportSmall(db *sql.DB, folder, format string) error {
	nested := folder + "-nested"
	rows := "(SELECT *, id // 200 AS file FROM events WHERE id % 10 = 0 ORDER BY id)"
	if _, err := db.Exec(fmt.Sprintf("COPY %s TO %s (FORMAT %s, PARTITION_BY (file), OVERWRITE)", rows, oracle.Quote(nested), format)); err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(nested, "*", "*"))
	err = errors.Join(err, os.MkdirAll(folder, 0o777))
	for i, file := range files {
		err = errors.Join(err, os.Rename(file, filepath.Join(folder, fmt.Sprintf("%05d.%s", i, format))))
	}
	return errors.Join(err, os.RemoveAll(nested))
}

func compare(data race.Folder, db *sql.DB, job race.Job, q race.Query) (err error) {
	theirs, ours := race.DuckDB(db, q), job.Side(q)
	if i := slices.IndexFunc(writes, func(w write) bool { return w.name == q.Name }); i < 0 {
		_, err = job.Check(db, q, *workers)
	} else {
		theirs, ours = afresh(race.DuckDB(db, writes[i].statement(data.Path("theirs"))), data.Path("theirs")), afresh(ours, data.Path("ours"))
		err = checkWrite(db, ours, writes[i].misses(data.Path("ours")))
	}
	if err != nil || *runs == 0 {
		return err
	}
	results, err := race.Turns(*runs, theirs, ours)
	if err == nil {
		fmt.Printf("%-15s %10.1f %10.1f %7.2f\n", q.Name, results[0].Best(), results[1].Best(), results[0].Best()/results[1].Best())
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

func checkWrite(db *sql.DB, ours race.Side, misses string) error {
	if _, err := ours.Run(); err != nil {
		return err
	}
	var n int
	if err := db.QueryRow(misses).Scan(&n); err != nil || n == 0 {
		return err
	}
	return fmt.Errorf("%d rows differ from the table's when DuckDB reads them", n)
}
