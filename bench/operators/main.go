// Command operators times functions, aggregates, sorts and windows beside DuckDB, on one
// table of events, after checking every answer.
//
// Each query is a whole process of a built job over the cached table. DuckDB is warm and in
// this process, over its own database file. The best time of each counts.
package main

import (
	"database/sql"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	millions = flag.Float64("rows", 10, "how many `millions` of rows to generate")
	contest  = race.ContestFlags(3, "Median,ILike")
)

const database = "events.duckdb"

//go:embed data.sql
var dataScript string

func main() { race.Main(run) }

func run() error {
	if *millions < 0.01 {
		return errors.New("-rows must be at least 0.01")
	}
	rows := int(*millions * 1e6)
	picked, err := contest.Pick(queries, "")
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
	if err := data.Generate(database, func(db *sql.DB) error { return data.Draw(db, dataScript, "rows", float64(rows), "events") }); err != nil {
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
	fmt.Printf("Operators, %g million rows, cached\n", *millions)
	return contest.Hold(job, db, picked)
}
