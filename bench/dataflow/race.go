package main

import (
	_ "embed"
	"fmt"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

//go:embed workloads.scala
var scala string

// A bench is a folder for the data and the jobs.
type bench struct{ race.Folder }

// A contest is one workload, with the answer that plain Go gives.
type contest struct {
	title string
	want  string
	sides []race.Side // rddc is the first
	spark *race.SparkCall
	close func() error // may be nil
}

func (b bench) race(c contest) error {
	if c.close != nil {
		defer func() { _ = c.close() }()
	}
	var names []string
	for _, s := range c.sides {
		names = append(names, s.Name)
	}
	results, err := race.Turns(*runs, c.sides...)
	if err != nil {
		return err
	}
	if c.spark != nil && *sparkDir != "" {
		theirs, err := b.Spark(*sparkDir, scala, *runs, *c.spark)
		if err != nil {
			return err
		}
		names, results = append(names, "Spark"), append(results, theirs...)
	}
	for i, name := range names {
		for _, r := range results[i] {
			if r.Answer != c.want {
				return fmt.Errorf("%s gave %q, want %q", name, r.Answer, c.want)
			}
		}
	}
	fmt.Printf("\n%s\n%-10s %10s %13s\n", c.title, "", "ms", "times rddc's")
	for i, name := range names {
		fmt.Printf("%-10s %10.1f %13.2f\n", name, results[i].Best(), results[i].Best()/results[0].Best())
	}
	return nil
}

// build compiles one of the checkout's examples, and returns the job's path.
func (b bench) build(example string) (string, error) {
	root, err := oracle.Checkout()
	if err != nil {
		return "", fmt.Errorf("finding the checkout: %w", err)
	}
	return b.Path(example), b.Rddc(root, "build", "./examples/"+example, "-o", b.Path(example))
}
