package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/rddc/rddc/bench/internal/oracle"
)

// A bench is a folder for the data and the jobs.
type bench struct{ dir string }

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

// A contest is one workload, with the answer that plain Go gives.
type contest struct {
	title string
	want  string
	sides []side // rddc is the first
	spark *sparkCall
	close func() error // may be nil
}

// A side is one way to get the answer.
type side struct {
	name string
	run  func() (result, error)
}

type result struct {
	answer string
	took   time.Duration
}

// race has the sides take turns. Spark's runs come together at the end, so that its
// idle JVM takes nothing from the others.
func (b bench) race(c contest) error {
	if c.close != nil {
		defer func() { _ = c.close() }()
	}
	var names []string
	results := map[string][]result{}
	for _, s := range c.sides {
		names = append(names, s.name)
	}
	for range *runs {
		for _, s := range c.sides {
			r, err := s.run()
			if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			results[s.name] = append(results[s.name], r)
		}
	}
	if c.spark != nil && *sparkDir != "" {
		var err error
		if results["Spark"], err = b.spark(*c.spark); err != nil {
			return fmt.Errorf("spark-shell: %w", err)
		}
		names = append(names, "Spark")
	}
	best := make([]time.Duration, len(names))
	for i, name := range names {
		var times []time.Duration
		for _, r := range results[name] {
			if times = append(times, r.took); r.answer != c.want {
				return fmt.Errorf("%s gave %q, want %q", name, r.answer, c.want)
			}
		}
		best[i] = slices.Min(times)
	}
	fmt.Printf("\n%s\n%-10s %10s %13s\n", c.title, "", "ms", "times rddc's")
	for i, name := range names {
		fmt.Printf("%-10s %10.1f %13.2f\n", name, best[i].Seconds()*1e3, best[i].Seconds()/best[0].Seconds())
	}
	return nil
}

// build compiles one of the checkout's examples, and returns the job's path.
func (b bench) build(example string) (string, error) {
	root, err := oracle.Checkout()
	if err != nil {
		return "", fmt.Errorf("finding the checkout: %w", err)
	}
	cmd := exec.Command(b.path("rddc"), "build", "./examples/"+example, "-o", b.path(example))
	cmd.Dir, cmd.Stderr = root, os.Stderr
	return b.path(example), cmd.Run()
}

// timed runs a job as a whole process.
func timed(stdout io.Writer, job string, args ...string) (time.Duration, error) {
	cmd := exec.Command(job, args...)
	cmd.Stdout, cmd.Stderr = stdout, os.Stderr
	start := time.Now()
	err := cmd.Run()
	return time.Since(start), err
}
