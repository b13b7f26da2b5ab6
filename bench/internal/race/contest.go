package race

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"log"
	"strings"
)

// Main reads the flags, and runs a benchmark that takes no other arguments.
func Main(run func() error) {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q; see -help", flag.Arg(0))
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// A Contest is what the flags say of how a job's queries meet DuckDB's.
type Contest struct {
	runs    *uint
	only    *string
	workers *Workers
}

// ContestFlags declares -runs, -queries and -workers.
func ContestFlags(runs uint, someQueries string) Contest {
	return Contest{
		flag.Uint("runs", runs, "how often to time each query; 0 only checks the answers"),
		flag.String("queries", "", "which queries to run, such as "+someQueries+" (default: all)"),
		WorkersFlag(),
	}
}

// Pick returns the queries that -queries asks for. It may leave out a prefix of their names.
func (c Contest) Pick(queries []Query, prefix string) ([]Query, error) {
	if *c.only == "" {
		return queries, nil
	}
	return Pick(queries, prefix+strings.ReplaceAll(*c.only, ",", ","+prefix))
}

// Hold reports every query whose answer is not DuckDB's. If there is none, it times them.
func (c Contest) Hold(job Job, db *sql.DB, queries []Query) (err error) {
	for _, q := range queries {
		if _, wrong := job.Check(db, q, *c.workers); wrong != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", q.Name, wrong))
		}
	}
	if err != nil {
		return err
	}
	fmt.Printf("all %d answers match, and are the same to the bit with %v workers\n", len(queries), c.workers)
	if *c.runs > 0 {
		_, err = job.Race(db, queries, int(*c.runs))
	}
	return err
}
