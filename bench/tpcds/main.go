// Command tpcds times rddc beside DuckDB on the 99 queries of TPC-DS, over cached tables,
// after checking every answer.
//
// Each query is a whole process of a built job, against a warm DuckDB in this
// process on the same cores. They take turns, and the best time of each counts.
package main

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	scale   = flag.Float64("sf", 1, "the scale factor")
	runs    = flag.Int("runs", 5, "how often to time each query; 0 only checks the answers")
	only    = flag.String("queries", "", "the numbers of the queries to run, such as 1,6 (default: all)")
	workers = race.WorkersFlag()
)

const database = "tpcds.duckdb"

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q; see -help", flag.Arg(0))
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := race.NewFolder(fmt.Sprintf("tpcds-%g", *scale))
	if err != nil {
		return err
	}
	if err := folder.Generate(database, func(db *sql.DB) error { return fill(folder, db) }); err != nil {
		return err
	}
	db, err := oracle.OpenReadOnly(folder.Path(database))
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	declarations, err := declare(folder, db)
	if err != nil {
		return err
	}
	queries, err := chosenQueries(db)
	if err != nil {
		return err
	}
	fmt.Printf("TPC-DS SF%g, cached\n", *scale)
	start := time.Now()
	job, err := folder.Compile("cached", "cache", declarations, queries)
	if err != nil {
		return err
	}
	fmt.Printf("compile and link: %.1f s\n", time.Since(start).Seconds())
	if err := check(job, db, queries); err != nil || *runs == 0 {
		return err
	}
	return measure(job, db, queries)
}

// fill makes the tables, and a Parquet file of each.
func fill(folder race.Folder, db *sql.DB) error {
	if _, err := db.Exec(fmt.Sprintf("CALL dsdgen(sf = %g)", *scale)); err != nil {
		return err
	}
	tables, err := oracle.Texts(db, "SHOW TABLES")
	for _, table := range tables {
		err = errors.Join(err, folder.Export(db, table[0], table[0]+".parquet"))
	}
	return err
}

func declare(folder race.Folder, db *sql.DB) (declarations string, err error) {
	tables, err := oracle.Texts(db, "SHOW TABLES")
	for _, table := range tables {
		declarations += folder.Declare(table[0], table[0]+".parquet") + "CACHE LAZY TABLE " + table[0] + ";\n"
	}
	return declarations, err
}

func chosenQueries(db *sql.DB) (queries []race.Query, err error) {
	texts, err := oracle.Texts(db, "SELECT query_nr, query FROM tpcds_queries() ORDER BY query_nr")
	for _, row := range texts {
		queries = append(queries, race.Query{Name: "Q" + row[0], Text: row[1]})
	}
	if err != nil || *only == "" {
		return queries, err
	}
	return race.Pick(queries, "Q"+strings.ReplaceAll(*only, ",", ",Q"))
}

// check reports every query whose answer is not DuckDB's.
func check(job race.Job, db *sql.DB, queries []race.Query) (wrong error) {
	for _, q := range queries {
		if _, err := job.Check(db, q, *workers); err != nil {
			wrong = errors.Join(wrong, fmt.Errorf("%s: %w", q.Name, err))
		}
	}
	if wrong == nil {
		fmt.Printf("all %d answers match, and are the same to the bit with %v workers\n", len(queries), workers)
	}
	return wrong
}

func measure(job race.Job, db *sql.DB, queries []race.Query) error {
	fmt.Printf("query  %10s %10s %7s\n", "DuckDB ms", "rddc ms", "ratio")
	var score race.Score
	for _, q := range queries {
		results, err := race.Turns(*runs, race.DuckDB(db, q), job.Side(q))
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
		theirs, ours := results[0], results[1]
		fmt.Printf("%-6s %10.1f %10.1f %7.2f\n", q.Name, theirs.Best(), ours.Best(), score.Add(q.Name, theirs, ours))
	}
	fmt.Println(score)
	return nil
}
