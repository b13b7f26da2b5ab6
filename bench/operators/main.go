// Command operators times functions, aggregates, sorts and windows beside DuckDB, on one
// table of events, after checking every answer.
//
// Each query is a whole process of a built job over the cached table. DuckDB is warm and in
// this process, over its own database file. The best time of each counts.
package main

import (
	"database/sql"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"strconv"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	millions = flag.Float64("rows", 10, "how many `millions` of rows to generate")
	runs     = flag.Int("runs", 3, "how often to time each query; 0 only checks the answers")
	only     = flag.String("queries", "", "which queries to run, such as Median,ILike (default: all)")
	workers  = race.WorkersFlag()
)

const database = "events.duckdb"

//go:embed data.sql
var dataScript string

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *millions < 0.01 || *runs < 0 {
		log.Fatal("-rows must be at least 0.01, and -runs at least 0")
	}
	if err := run(int(*millions * 1e6)); err != nil {
		log.Fatal(err)
	}
}

func run(rows int) error {
	picked, err := race.Pick(queries, *only)
	if err != nil {
		return err
	}
	for i := range picked {
		picked[i].Text = strings.ReplaceAll(picked[i].Text, nearlyAll, strconv.Itoa(rows-10))
	}
	data, err := race.NewFolder(fmt.Sprintf("operators-%g", *millions))
	if err != nil {
		return err
	}
	if err := data.Generate(database, func(db *sql.DB) error { return fill(data, db, rows) }); err != nil {
		return err
	}
	job, err := data.Compile("cached", "cache", data.Declare("events", "events.parquet")+"CACHE TABLE events;\n", picked)
	if err != nil {
		return err
	}
	db, err := oracle.OpenReadOnly(data.Path(database))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	for _, q := range picked {
		if _, err := job.Check(db, q, *workers); err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
	}
	fmt.Printf("\nOperators, %g million rows, cached\nall %d answers match, and are the same to the bit with %v workers\n", *millions, len(picked), workers)
	if *runs == 0 {
		return nil
	}
	_, err = job.Race(db, picked, *runs)
	return err
}

func fill(data race.Folder, db *sql.DB, rows int) error {
	if _, err := db.Exec(fmt.Sprintf("SET VARIABLE rows = %d;", rows) + race.Draws + dataScript); err != nil {
		return err
	}
	return data.Export(db, "events", "events.parquet")
}
