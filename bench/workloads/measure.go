package main

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

// The sides of a race. A program that calls DuckDB fetches its rows, and a job prints them.
const (
	duckFetching = iota
	duckPrinting
	builtJob
	rddcRun
	generatedFunction
)

// measured is the results at one size, by query and side.
type measured struct {
	rows    int
	results [][]race.Results
}

// A field is the contestants at one size.
type field struct {
	data      race.Folder
	db        *sql.DB
	job       race.Job
	functions *functions
}

func measure(rows int, queries []race.Query) (m measured, err error) {
	var f field
	if f.data, err = generate(rows); err != nil {
		return m, err
	}
	declarations := declare(f.data, string(race.Script("", queries)))
	if f.job, err = f.data.Compile(*from, "cache", declarations, queries); err != nil {
		return m, err
	}
	if f.db, err = openDuckDB(f.data); err != nil {
		return m, err
	}
	defer func() { err = errors.Join(err, f.db.Close()) }()
	if f.functions, err = startFunctions(f.data, f.job.CacheDir, declarations, queries); err != nil {
		return m, err
	}
	defer func() { err = errors.Join(err, f.functions.stop()) }()

	m.rows = rows
	for _, q := range queries {
		results, err := f.race(q)
		if err != nil {
			return m, fmt.Errorf("%s: %w", q.Name, err)
		}
		m.results = append(m.results, results)
	}
	return m, nil
}

func (f field) race(q race.Query) ([]race.Results, error) {
	if err := f.check(q); err != nil {
		return nil, err
	}
	sides := []race.Side{f.job.Side(q), {Name: "rddc run", Run: func() (race.Result, error) {
		took, err := race.Timed(io.Discard, f.run(q, "csv"))
		return race.Result{Took: took}, err
	}}, f.functions.side(q)}

	if strings.HasSuffix(q.Name, "Rows") {
		printing := race.Query{Text: "COPY (" + q.Text + ") TO '/dev/null' (FORMAT csv, USE_TMP_FILE false)"}
		return race.Turns(*runs, append([]race.Side{race.DuckDB(f.db, q), race.DuckDB(f.db, printing)}, sides...)...)
	}
	results, err := race.Turns(*runs, append([]race.Side{race.DuckDB(f.db, q)}, sides...)...)
	if err != nil {
		return nil, err
	}
	return append([]race.Results{results[0]}, results...), nil // a few rows take no time either way
}

// run returns the "rddc run" of a query.
func (f field) run(q race.Query, format string) *exec.Cmd {
	return race.Command(f.data.Path("rddc"), "run", "-c", declare(f.data, q.Text)+q.Text, "--format", format, "--cache-dir", f.job.CacheDir)
}

// check compares each side's answer with DuckDB's, which also warms them all.
func (f field) check(q race.Query) error {
	want, err := oracle.Ask(f.db, q.Text)
	if err != nil {
		return err
	}
	var checked []byte
	for _, side := range []struct {
		name   string
		output func() ([]byte, error)
	}{
		{"the job", f.job.Command(q, "jsonl").Output},
		{"rddc run", f.run(q, "jsonl").Output},
		{"the function", func() ([]byte, error) { return f.functions.rows(q) }},
	} {
		output, err := side.output()
		if err == nil && (checked == nil || !bytes.Equal(output, checked)) {
			checked, err = output, checkRows(want, output)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", side.name, err)
		}
	}
	return nil
}

// goTime respells the JSON of a time.Time as SQL's text.
var goTime = strings.NewReplacer("T", " ", "Z", "")

func checkRows(want *oracle.Answer, jsonl []byte) error {
	rows, err := oracle.ParseJSONL(jsonl)
	if err != nil {
		return err
	}
	for _, row := range rows {
		for i, text := range row[:min(len(row), len(want.Types))] {
			switch want.Types[i] {
			case "TIMESTAMP":
				row[i] = goTime.Replace(text)
			case "DATE":
				row[i] = strings.TrimSuffix(text, "T00:00:00Z")
			}
		}
	}
	return want.CheckOrdered(rows)
}
