// Command gains measures what pruning, co-partitioning and replanning each gain. It times
// the same query without and with each, after checking both answers against DuckDB's.
//
// Each run is a whole process of a built job. The two take turns, and the best time of each counts.
package main

import (
	"database/sql"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	millions = flag.Float64("orders", 20, "how many `millions` of orders to generate")
	runs     = flag.Int("runs", 3, "how often to time each query")
	only     = flag.String("parts", "pruning,copartitioning,replanning", "what to measure")
	load     = flag.Bool("load", false, "load the caches anew, and report the time and size of each layout")
	workers  = race.WorkersFlag()
)

const database = "gains.duckdb"

var tables = []string{"orders", "customers", "products"}

//go:embed data.sql
var dataScript string

// A bench is the data, and DuckDB over it.
type bench struct {
	race.Folder
	db *sql.DB
}

func main() { race.Main(run) }

func run() error {
	if *millions < 0.01 || *runs < 1 {
		return errors.New("-orders must be at least 0.01, and -runs at least 1")
	}
	parts := map[string]func(bench) error{"pruning": bench.pruning, "copartitioning": bench.copartitioning, "replanning": bench.replanning}
	names := strings.Split(*only, ",")
	for _, name := range names {
		if parts[name] == nil {
			return fmt.Errorf("no part %q; want pruning, copartitioning or replanning", name)
		}
	}
	data, err := race.NewFolder(fmt.Sprintf("gains-%g", *millions))
	if err != nil {
		return err
	}
	if err := data.Generate(database, func(db *sql.DB) error { return fill(data, db) }); err != nil {
		return err
	}
	db, err := oracle.OpenReadOnly(data.Path(database))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	for _, name := range names {
		fmt.Printf("\n%s, %g million orders\n", name, *millions)
		if err := parts[name](bench{data, db}); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	fmt.Printf("\nall answers match, and are the same to the bit with %v workers\n", workers)
	return nil
}

func fill(data race.Folder, db *sql.DB) error {
	if err := data.Draw(db, dataScript, "orders", *millions*1e6, tables...); err != nil {
		return err
	}
	return data.Export(db, "(FROM orders ORDER BY day, id)", "orders-by-day.parquet")
}

// compare checks a query in both jobs, and prints their times.
func (b bench) compare(title string, q race.Query, without, with race.Job) error {
	for _, job := range []race.Job{without, with} {
		if _, err := job.Check(b.db, q, *workers); err != nil {
			return fmt.Errorf("%s in %s %v: %w", q.Name, job.Path, job.Flags, err)
		}
	}
	results, err := race.Turns(*runs, without.Side(q), with.Side(q))
	if err != nil {
		return fmt.Errorf("%s: %w", q.Name, err)
	}
	printGain(title, "ms", results[0].Best(), results[1].Best())
	return nil
}

func printGain(title, unit string, without, with float64) {
	fmt.Printf("%-36s without %8.1f, with %8.1f %-13s %6.2fx\n", title, without, with, unit, without/with)
}
