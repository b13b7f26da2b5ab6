package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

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
	if p.theirs, err = watch(child); err != nil {
		return p, fmt.Errorf("DuckDB's memory: %w", err)
	}
	var opened float64
	if _, err := fmt.Fscan(&printed, &opened); err != nil {
		return p, fmt.Errorf("DuckDB's memory on opening: %w", err)
	}
	p.theirs = max(0, p.theirs-opened)
	p.ours, err = watch(c.job.Command(q, "csv"))
	return p, err
}

// child prints its memory once the database is open, and then answers the query.
func child(path, views, query string) error {
	db, err := openWith(path, views)
	if err != nil {
		return err
	}
	opened, err := anonymous(os.Getpid())
	if err == nil {
		fmt.Println(opened)
		err = oracle.Each(db, query, func([]any) {})
	}
	return errors.Join(err, db.Close())
}

// watch runs a command, and returns the peak of its anonymous memory. Linux records only
// the peak of that and mapped files together, so it is sampled, about once a millisecond.
func watch(cmd *exec.Cmd) (peak float64, err error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		if now, err := anonymous(cmd.Process.Pid); err == nil { // it fails once the process is ending
			peak = max(peak, now)
		}
		select {
		case err := <-ended:
			return peak, err
		case <-time.After(500 * time.Microsecond):
		}
	}
}

// anonymous returns the resident bytes of a process that no file backs.
func anonymous(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := bytes.Cut(status, []byte("RssAnon:"))
	var kibibytes float64
	_, err = fmt.Sscan(string(rest), &kibibytes)
	return kibibytes * 1024, err
}
