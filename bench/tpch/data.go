package main

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

const database = "tpch.duckdb"

var tables = []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"}

// A dataset is a folder with the tables as a DuckDB database, as Parquet and as CSV.
type dataset struct{ race.Folder }

func (d dataset) fill(db *sql.DB) error {
	if _, err := db.Exec(fmt.Sprintf("CALL dbgen(sf = %g)", *scale)); err != nil {
		return err
	}
	for _, table := range tables {
		if *irregular {
			if err := disorder(db, table); err != nil {
				return err
			}
		}
		if err := d.Export(db, table, table+".parquet"); err != nil {
			return err
		}
	}
	return nil
}

// disorder takes away what makes TPC-H easier than users' data: rows come in no
// order, keys are scattered over 60 bits, and one amount in a hundred is NULL.
func disorder(db *sql.DB, table string) error {
	columns, err := oracle.Texts(db, "DESCRIBE "+table)
	if err != nil {
		return err
	}
	var values []string
	for _, column := range columns {
		name, value := column[0], column[0]
		switch _, role, _ := strings.Cut(name, "_"); {
		case slices.Contains([]string{"orderkey", "custkey", "partkey", "suppkey"}, role):
			value = fmt.Sprintf("(hash(%s::BIGINT) >> 4)::BIGINT", name)
		case slices.Contains([]string{"discount", "tax", "acctbal", "commitdate", "comment"}, role):
			value = fmt.Sprintf("CASE WHEN hash(rowid, '%s') %% 100 > 0 THEN %[1]s END", name)
		}
		values = append(values, value+" AS "+name)
	}
	_, err = db.Exec(fmt.Sprintf("CREATE OR REPLACE TABLE %s AS SELECT %s FROM %[1]s ORDER BY hash(rowid)", table, strings.Join(values, ", ")))
	return err
}

// A source is one way to read the tables.
type source struct {
	name         string
	declarations string // for rddc
	views        string // for DuckDB, in which a temporary view hides the table of its name
}

func (d dataset) source(db *sql.DB, name string) (source, error) {
	s := source{name: name}
	for _, table := range tables {
		switch name {
		case "cached":
			s.declarations += d.Declare(table, table+".parquet") + "CACHE TABLE " + table + ";\n"
		case "parquet":
			s.declarations += d.Declare(table, table+".parquet")
			s.views += fmt.Sprintf("CREATE TEMP VIEW %s AS FROM read_parquet(%s);\n", table, oracle.Quote(d.Path(table+".parquet")))
		case "csv":
			if err := d.exportCSV(db, table); err != nil {
				return s, err
			}
			if err := s.addCSV(db, table, oracle.Quote(d.Path(table+".csv"))); err != nil {
				return s, err
			}
		default:
			return s, errors.New("want cached, parquet or csv")
		}
	}
	return s, nil
}

// exportCSV writes a table's file at first need, since it is several times the size of the rest.
func (d dataset) exportCSV(db *sql.DB, table string) error {
	if _, err := os.Stat(d.Path(table + ".csv")); err == nil {
		return nil
	}
	if err := d.Export(db, table, "unfinished.csv"); err != nil {
		return err
	}
	return os.Rename(d.Path("unfinished.csv"), d.Path(table+".csv"))
}

func (s *source) addCSV(db *sql.DB, table, location string) error {
	columns, err := oracle.Texts(db, "DESCRIBE "+table)
	var declared, typed []string
	for _, column := range columns {
		declared = append(declared, column[0]+" "+column[1])
		typed = append(typed, column[0]+": "+oracle.Quote(column[1]))
	}
	s.declarations += fmt.Sprintf("CREATE TABLE %s (%s) USING csv LOCATION %s;\n", table, strings.Join(declared, ", "), location)
	s.views += fmt.Sprintf("CREATE TEMP VIEW %s AS FROM read_csv(%s, header = true, auto_detect = false, columns = {%s});\n",
		table, location, strings.Join(typed, ", "))
	return err
}

// openWith opens the database with a source's views.
func openWith(path, views string) (*sql.DB, error) {
	db, err := oracle.OpenReadOnly(path)
	if err != nil || views == "" {
		return db, err
	}
	if _, err := db.Exec(views); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}
