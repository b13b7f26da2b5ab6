package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

// childCommand, as the first argument, makes this program a DuckDB that answers one query.
const childCommand = "duckdb-child"

// peaks are the most anonymous memory that each side had resident, in bytes.
type peaks struct{ theirs, ours float64 }

// peakMemory runs a query once more on each side, in a new process, which is not timed.
// All of a job's memory counts. Of DuckDB's, what it had on opening the database does not,
// for that includes this program's. Its buffers of the columns that it reads are anonymous
// memory, and a job's mapped files are not.
func (c contest) peakMemory(q race.Query) (p peaks, err error) {
	self, err := os.Executable()
	if err != nil {
		return p, err
	}
	var printed bytes.Buffer
	child := race.Command(self, childCommand, c.data.Path(database), c.source.views, q.Text)
	child.Stdout = &printed
	if p.theirs, err = race.Watch(child); err != nil {
		return p, fmt.Errorf("DuckDB's memory: %w", err)
	}
	var opened float64
	if _, err := fmt.Fscan(&printed, &opened); err != nil {
		return p, fmt.Errorf("DuckDB's memory on opening: %w", err)
	}
	p.theirs = max(0, p.theirs-opened)
	p.ours, err = race.Watch(c.job.Command(q, "csv"))
	return p, err
}

// child prints its memory once the database is open, and then answers the query.
func child(path, views, query string) error {
	db, err := openWith(path, views)
	if err != nil {
		return err
	}
	opened, err := race.Anonymous(os.Getpid())
	if err == nil {
		fmt.Println(opened)
		err = oracle.Each(db, query, func([]any) {})
	}
	return errors.Join(err, db.Close())
}
