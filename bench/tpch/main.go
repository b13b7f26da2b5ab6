// Command tpch times rddc beside DuckDB on TPC-H, after checking every answer.
//
// Each query is a whole process of a built job, against a warm DuckDB in this
// process on the same cores. They take turns, and the best time of each counts.
package main

import (
	"database/sql"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	scale     = flag.Float64("sf", 1, "the scale factor")
	from      = flag.String("from", "cached,parquet,csv", "what to read the tables from")
	irregular = flag.Bool("irregular", false, "shuffle the rows, spread the keys, let columns be NULL, and draw other constants")
	seed      = flag.Uint64("seed", 1, "the seed of the constants that -irregular draws")
	runs      = flag.Int("runs", 5, "how often to time each query; 0 only checks the answers")
	only      = flag.String("queries", "", "the numbers of the queries to run, such as 1,6 (default: all)")
	load      = flag.Bool("load", false, "load the cache anew, beside DuckDB's load of the same Parquet files")
	memory    = flag.Bool("memory", false, "measure each side's peak anonymous memory, in a run of its own (needs Linux)")
	workers   = race.WorkersFlag()
)

func main() {
	if args := os.Args[1:]; len(args) != 4 || args[0] != childCommand {
		race.Main(run)
	} else if err := child(args[1], args[2], args[3]); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if _, err := race.Anonymous(os.Getpid()); *memory && err != nil {
		return fmt.Errorf("-memory: %w", err)
	}
	name := fmt.Sprintf("tpch-%g", *scale)
	if *irregular {
		name += "-irregular"
	}
	folder, err := race.NewFolder(name)
	if err != nil {
		return err
	}
	data := dataset{folder}
	if err := data.Generate(database, data.fill); err != nil {
		return err
	}
	sources, queries, err := prepare(data)
	if err != nil {
		return err
	}
	for _, source := range sources {
		if err := compare(data, source, queries); err != nil {
			return fmt.Errorf("%s: %w", source.name, err)
		}
	}
	return nil
}

// prepare returns the sources and the queries that the flags ask for.
func prepare(data dataset) (sources []source, queries []race.Query, err error) {
	db, err := oracle.OpenReadOnly(data.Path(database))
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = db.Close() }()
	for name := range strings.SplitSeq(*from, ",") {
		s, err := data.source(db, name)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		}
		sources = append(sources, s)
	}
	if queries, err = allQueries(db); err == nil && *only != "" {
		queries, err = race.Pick(queries, "Q"+strings.ReplaceAll(*only, ",", ",Q"))
	}
	return sources, queries, err
}

func allQueries(db *sql.DB) (queries []race.Query, err error) {
	texts, err := oracle.Texts(db, "SELECT query FROM tpch_queries() ORDER BY query_nr")
	if err != nil {
		return nil, err
	}
	constants, err := newDrawer(db)
	if err != nil {
		return nil, err
	}
	for i, row := range texts {
		q := race.Query{Name: fmt.Sprint("Q", i+1), Text: row[0]}
		if *irregular {
			if q.Text, err = constants.substitute(i+1, q.Text, *seed); err != nil {
				return nil, err
			}
		}
		queries = append(queries, q)
	}
	return queries, nil
}
