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
	"time"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	scale   = flag.Float64("sf", 1, "the scale factor")
	contest = race.ContestFlags(5, "1,6")
)

const database = "tpcds.duckdb"

func main() { race.Main(run) }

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
	return contest.Hold(job, db, queries)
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
	if err != nil {
		return nil, err
	}
	return contest.Pick(queries, "Q")
}
