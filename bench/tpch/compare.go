package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/oracle"
)

// A contest is the queries over one source.
type contest struct {
	db   *sql.DB
	job  string
	data dataset
}

func compare(data dataset, compiler, source string) error {
	db, script, err := data.open(source)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	queries, err := oracle.Texts(db, "SELECT query_nr, query FROM tpch_queries()")
	if err != nil {
		return err
	}
	queries = slices.DeleteFunc(queries, func(q []string) bool { return *only != "" && !slices.Contains(strings.Split(*only, ","), q[0]) })
	for _, q := range queries {
		script += fmt.Sprintf("\n-- name: Q%s :many\n%s", q[0], q[1])
	}
	c := contest{db: db, job: data.path(source), data: data}
	if err := os.WriteFile(c.job+".sql", []byte(script), 0o666); err != nil {
		return err
	}
	fmt.Printf("\nTPC-H SF%g, %s\n", *scale, source)
	_, took, err := c.timed(compiler, "build", c.job+".sql", "-o", c.job)
	if err != nil {
		return err
	}
	fmt.Printf("compile and link: %.1f s\n", took.Seconds())
	if source == "cached" {
		if err := c.load(); err != nil {
			return err
		}
	}
	return c.race(queries)
}

// timed runs rddc or a job, and returns what it printed.
func (c contest) timed(program string, args ...string) ([]byte, time.Duration, error) {
	cmd := exec.Command(program, append(args, "--cache-dir", c.data.path("cache"))...)
	var stdout bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, os.Stderr
	start := time.Now()
	err := cmd.Run()
	return stdout.Bytes(), time.Since(start), err
}

// metrics are the parts of a job's --metrics file that are reported.
type metrics struct {
	Open   struct{ Seconds float64 }
	Memory float64 `json:"memory_bytes"`
}

func (c contest) measured(args ...string) (output []byte, m metrics, err error) {
	if output, _, err = c.timed(c.job, append(args, "--metrics", c.data.path("metrics.json"))...); err != nil {
		return nil, m, err
	}
	text, err := os.ReadFile(c.data.path("metrics.json"))
	if err != nil {
		return nil, m, err
	}
	return output, m, json.Unmarshal(text, &m)
}

func (c contest) load() error {
	if err := os.RemoveAll(c.data.path("cache/tables")); err != nil {
		return err
	}
	_, m, err := c.measured()
	files, _ := os.ReadDir(c.data.path("cache/tables"))
	size := 0.0
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			size += float64(info.Size())
		}
	}
	fmt.Printf("load the cache: %.1f s, %.0f MB\n", m.Open.Seconds, size/1e6)
	return err
}

func (c contest) race(queries [][]string) error {
	fmt.Printf("%-6s %10s %10s %7s %8s\n", "query", "DuckDB ms", "rddc ms", "ratio", "rddc MB")
	logSum, worst, worstName, peak := 0.0, math.Inf(1), "", 0.0
	for _, q := range queries {
		name := "Q" + q[0]
		memory, err := c.check(name, q[1])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if *runs == 0 {
			continue
		}
		theirs, ours, err := c.time(name, q[1])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		ratio := theirs.Seconds() / ours.Seconds()
		fmt.Printf("%-6s %10.1f %10.1f %7.2f %8.0f\n", name, theirs.Seconds()*1e3, ours.Seconds()*1e3, ratio, memory/1e6)
		if logSum, peak = logSum+math.Log(ratio), max(peak, memory); ratio < worst {
			worst, worstName = ratio, name
		}
	}
	fmt.Printf("all %d answers match\n", len(queries))
	if *runs > 0 {
		fmt.Printf("geometric mean %.2fx; worst %s, %.2fx; peak memory %.0f MB\n", math.Exp(logSum/float64(len(queries))), worstName, worst, peak/1e6)
	}
	return nil
}

// check compares the answers, and returns the job's memory. Rows may be out of order
// only where they tie, which shows as a column in which they agree.
func (c contest) check(name, query string) (memory float64, err error) {
	want, err := oracle.Ask(c.db, query)
	if err != nil {
		return 0, err
	}
	output, m, err := c.measured("--query", name, "--format", "jsonl")
	if err != nil {
		return 0, err
	}
	got, err := oracle.ParseJSONL(output)
	if err == nil {
		err = want.Check(got)
	}
	for r := 0; err == nil && r < len(got); r++ {
		tied := false
		for i := range got[r] {
			tied = tied || want.Same(i, got[r][i], want.Rows[r][i])
		}
		if !tied {
			err = fmt.Errorf("row %d is out of order: got %q, want %q", r+1, got[r], want.Rows[r])
		}
	}
	return m.Memory, err
}

func (c contest) time(name, query string) (theirs, ours time.Duration, err error) {
	theirs, ours = math.MaxInt64, math.MaxInt64
	for range *runs {
		start := time.Now()
		if err := oracle.Each(c.db, query, func([]any) {}); err != nil {
			return 0, 0, err
		}
		theirs = min(theirs, time.Since(start))
		_, took, err := c.timed(c.job, "--query", name, "--format", "csv")
		if err != nil {
			return 0, 0, err
		}
		ours = min(ours, took)
	}
	return theirs, ours, nil
}
