package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
)

var tables = []string{"customer", "lineitem", "nation", "orders", "part", "partsupp", "region", "supplier"}

// A dataset is a folder with the tables as a DuckDB database, as Parquet and as CSV.
type dataset struct{ dir string }

func (d dataset) path(name string) string { return filepath.Join(d.dir, name) }

func (d dataset) generate() error {
	if _, err := os.Stat(d.path("complete")); err == nil {
		return nil
	}
	log.Printf("generating %s", d.dir)
	if err := errors.Join(os.RemoveAll(d.dir), os.MkdirAll(d.dir, 0o777)); err != nil {
		return err
	}
	db, err := oracle.Open(d.path("tpch.duckdb"))
	if err != nil {
		return err
	}
	if err := errors.Join(d.fill(db), db.Close()); err != nil {
		return err
	}
	return os.WriteFile(d.path("complete"), nil, 0o666)
}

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
		for _, format := range []string{"parquet", "csv"} {
			if _, err := db.Exec(fmt.Sprintf("COPY %s TO %s", table, oracle.Quote(d.path(table+"."+format)))); err != nil {
				return err
			}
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

// open returns DuckDB over the given source, and the script that declares the same
// tables for rddc.
func (d dataset) open(source string) (db *sql.DB, script string, err error) {
	if db, err = oracle.Open(d.path("tpch.duckdb")); err != nil {
		return nil, "", err
	}
	for _, table := range tables {
		columns, err := oracle.Texts(db, "DESCRIBE "+table)
		if err != nil {
			return nil, "", err
		}
		var declared, typed []string
		for _, column := range columns {
			declared = append(declared, column[0]+" "+column[1])
			typed = append(typed, column[0]+": "+oracle.Quote(column[1]))
		}
		parquet, csv := oracle.Quote(d.path(table+".parquet")), oracle.Quote(d.path(table+".csv"))
		view := ""
		switch source {
		case "cached":
			script += fmt.Sprintf("CREATE TABLE %s USING parquet LOCATION %s;\nCACHE TABLE %[1]s;\n", table, parquet)
		case "parquet":
			script += fmt.Sprintf("CREATE TABLE %s USING parquet LOCATION %s;\n", table, parquet)
			view = "read_parquet(" + parquet + ")"
		case "csv":
			script += fmt.Sprintf("CREATE TABLE %s (%s) USING csv LOCATION %s;\n", table, strings.Join(declared, ", "), csv)
			view = fmt.Sprintf("read_csv(%s, header = true, auto_detect = false, columns = {%s})", csv, strings.Join(typed, ", "))
		default:
			return nil, "", errors.New("want cached, parquet or csv")
		}
		if view != "" { // a temporary view hides the table of its name
			if _, err := db.Exec(fmt.Sprintf("CREATE TEMP VIEW %s AS FROM %s", table, view)); err != nil {
				return nil, "", err
			}
		}
	}
	return db, script, nil
}
