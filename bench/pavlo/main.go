// Command pavlo times rddc beside DuckDB and Spark SQL on the benchmark of Pavlo et al.,
// which Shark's paper used, after checking every answer.
//
// Each query is a whole process of a built job over cached tables. DuckDB is warm and in
// this process, over its own database file. Spark is warm and timed inside its shell, over
// cached tables. The best time of each counts.
package main

import (
	"database/sql"
	_ "embed"
	"errors"
	"flag"
	"fmt"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	millions = flag.Float64("visits", 20, "how many `millions` of visits to generate")
	runs     = flag.Int("runs", 3, "how often to time each query; 0 only checks the answers")
	only     = flag.String("queries", "", "which of Selection,ByAddress,ByPrefix,Join,JoinYear to run (default: all)")
	workers  = race.WorkersFlag()
	sparkDir = race.SparkFlag()
)

const database = "pavlo.duckdb"

var tables = []string{"rankings", "uservisits"}

//go:embed data.sql
var dataScript string

func main() { race.Main(run) }

func run() error {
	if *millions < 0.01 || *runs < 0 {
		return errors.New("-visits must be at least 0.01, and -runs at least 0")
	}
	picked, err := race.Pick(queries, *only)
	if err != nil {
		return err
	}
	data, err := race.NewFolder(fmt.Sprintf("pavlo-%g", *millions))
	if err != nil {
		return err
	}
	if err := data.Generate(database, func(db *sql.DB) error { return data.Draw(db, dataScript, "visits", *millions*1e6, tables...) }); err != nil {
		return err
	}
	job, err := compile(data)
	if err != nil {
		return err
	}
	db, err := oracle.OpenReadOnly(data.Path(database))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	fmt.Printf("\nPavlo et al., %g million visits, cached\n", *millions)
	return compare(data, db, job, picked)
}

func compile(data race.Folder) (race.Job, error) {
	declarations := ""
	for _, table := range tables {
		declarations += data.Declare(table, table+".parquet") + "CACHE TABLE " + table + ";\n"
	}
	var all []race.Query
	for _, q := range queries {
		if all = append(all, timedForm(q)); isLarge(q) {
			all = append(all, inFull(q))
		}
	}
	return data.Compile("cached", "cache", declarations, all)
}

func compare(data race.Folder, db *sql.DB, job race.Job, picked []race.Query) error {
	var timed []race.Query
	var wants []*oracle.Answer
	for _, q := range picked {
		want, err := job.Check(db, timedForm(q), *workers)
		if err == nil && isLarge(q) {
			err = checkInFull(db, job, q)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
		timed, wants = append(timed, timedForm(q)), append(wants, want)
	}
	fmt.Printf("all %d answers match, and are the same to the bit with %v workers\n", len(picked), workers)
	if *runs == 0 {
		return nil
	}
	ours, err := job.Race(db, timed, *runs)
	if err != nil || *sparkDir == "" {
		return err
	}
	theirs, err := raceSpark(data, timed, wants)
	if err == nil {
		race.Report("Spark", timed, theirs, ours)
	}
	return err
}
