package race

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/oracle"
)

// A Query is SQL that rddc and its peers all take.
type Query struct{ Name, Text string }

// Pick returns the queries that a list such as "a,b" names, or all for an empty list.
func Pick(queries []Query, list string) (picked []Query, err error) {
	if list == "" {
		return queries, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(queries, func(q Query) bool { return strings.EqualFold(q.Name, name) })
		if i < 0 {
			return nil, fmt.Errorf("no query %q", name)
		}
		picked = append(picked, queries[i])
	}
	return picked, nil
}

// Script returns declarations, and then the queries under their names.
func Script(declarations string, queries []Query) []byte {
	script := []byte(declarations)
	for _, q := range queries {
		mode := ":many"
		if strings.HasPrefix(q.Text, "COPY ") {
			mode = ":exec"
		}
		script = fmt.Appendf(script, "\n-- name: %s %s\n%s;\n", q.Name, mode, strings.TrimRight(q.Text, "; \n"))
	}
	return script
}

// A Job is a built script.
type Job struct {
	Path, CacheDir string
	Flags          []string // given to every run
}

// Compile writes a script to NAME.sql, and builds it.
func (f Folder) Compile(name, cacheDir, declarations string, queries []Query) (Job, error) {
	job := Job{Path: f.Path(name), CacheDir: f.Path(cacheDir)}
	if err := os.WriteFile(job.Path+".sql", Script(declarations, queries), 0o666); err != nil {
		return job, err
	}
	return job, f.Rddc("", "build", job.Path+".sql", "-o", job.Path, "--cache-dir", job.CacheDir)
}

// Command returns the process that answers a query.
func (j Job) Command(q Query, format string, flags ...string) *exec.Cmd {
	return Command(j.Path, slices.Concat(j.Flags, flags, []string{"--query", q.Name, "--format", format, "--cache-dir", j.CacheDir})...)
}

// Side times a query as a whole process, which prints the result to a pipe.
func (j Job) Side(q Query) Side {
	return Side{"rddc", func() (Result, error) {
		took, err := Timed(io.Discard, j.Command(q, "csv"))
		return Result{Took: took}, err
	}}
}

// DuckDB times a query in this process, up to its last row.
func DuckDB(db *sql.DB, q Query) Side {
	return Side{"DuckDB", func() (Result, error) {
		start := time.Now()
		err := oracle.Each(db, q.Text, func([]any) {})
		return Result{Took: time.Since(start)}, err
	}}
}

// Output returns what a query prints, which must be the same for each number of workers.
// Floats are printed with all their digits, so the same bytes are the same bits.
func (j Job) Output(q Query, format string, workers Workers) (first []byte, err error) {
	for i, n := range workers {
		output, err := j.Command(q, format, "--workers", fmt.Sprint(n)).Output()
		switch {
		case err != nil:
			return nil, fmt.Errorf("with %d workers: %w", n, err)
		case i == 0:
			first = output
		case !bytes.Equal(output, first):
			return nil, fmt.Errorf("the result with %d workers is not the same as with %d", n, workers[0])
		}
	}
	return first, nil
}

// Check compares the job's answer with DuckDB's, and returns the latter.
func (j Job) Check(db *sql.DB, q Query, workers Workers) (*oracle.Answer, error) {
	want, err := oracle.Ask(db, q.Text)
	if err != nil {
		return nil, err
	}
	output, err := j.Output(q, "jsonl", workers)
	if err != nil {
		return nil, err
	}
	got, err := oracle.ParseJSONL(output)
	if err != nil {
		return nil, err
	}
	return want, checkSorted(want, got)
}

// checkSorted lets rows be out of order only where they tie, which shows as a column in
// which they agree.
func checkSorted(want *oracle.Answer, got [][]string) error {
	if err := want.Check(got); err != nil {
		return err
	}
	for r, row := range got {
		tied := false
		for i := range row {
			tied = tied || want.Same(i, row[i], want.Rows[r][i])
		}
		if !tied {
			return fmt.Errorf("row %d is out of order: got %q, want %q", r+1, row, want.Rows[r])
		}
	}
	return nil
}
