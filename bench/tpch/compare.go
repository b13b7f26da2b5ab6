package main

import (
	"database/sql"
	"fmt"
	"time"

	"github.com/rddc/rddc/bench/internal/race"
)

const cacheDir = "cache"

// A contest is the queries over one source.
type contest struct {
	data   dataset
	source source
	db     *sql.DB
	job    race.Job
}

func compare(data dataset, source source, queries []race.Query) error {
	fmt.Printf("\nTPC-H SF%g, %s\n", *scale, source.name)
	start := time.Now()
	job, err := data.Compile(source.name, cacheDir, source.declarations, queries)
	if err != nil {
		return err
	}
	fmt.Printf("compile and link: %.1f s\n", time.Since(start).Seconds())
	if *load && source.name == "cached" {
		if err := data.compareLoads(source.declarations); err != nil {
			return err
		}
	}
	db, err := openWith(data.Path(database), source.views)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	return contest{data, source, db, job}.race(queries)
}

// A summary is what is said of all the queries.
type summary struct {
	score    race.Score
	peak     peaks
	hungrier []string // the queries for which rddc took more memory
}

func (c contest) race(queries []race.Query) error {
	header := "query "
	if *runs > 0 {
		header += fmt.Sprintf(" %10s %10s %7s", "DuckDB ms", "rddc ms", "ratio")
	}
	if *memory {
		header += fmt.Sprintf(" %10s %8s", "DuckDB MB", "rddc MB")
	}
	measuring := *runs > 0 || *memory
	if measuring {
		fmt.Println(header)
	}
	var sum summary
	for _, q := range queries {
		_, err := c.job.Check(c.db, q, *workers)
		if err == nil && measuring {
			err = c.measure(q, &sum)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
	}
	fmt.Printf("all %d answers match, and are the same to the bit with %v workers\n", len(queries), workers)
	if *runs > 0 {
		fmt.Println(sum.score)
	}
	if *memory {
		fmt.Printf("peak anonymous memory: DuckDB %.0f MB, rddc %.0f MB; rddc took more for %d queries %v\n",
			sum.peak.theirs/1e6, sum.peak.ours/1e6, len(sum.hungrier), sum.hungrier)
	}
	return nil
}

// measure prints a query's line.
func (c contest) measure(q race.Query, sum *summary) error {
	line := fmt.Sprintf("%-6s", q.Name)
	if *runs > 0 {
		results, err := race.Turns(*runs, race.DuckDB(c.db, q), c.job.Side(q))
		if err != nil {
			return err
		}
		theirs, ours := results[0], results[1]
		line += fmt.Sprintf(" %10.1f %10.1f %7.2f", theirs.Best(), ours.Best(), sum.score.Add(q.Name, theirs, ours))
	}
	if *memory {
		p, err := c.peakMemory(q)
		if err != nil {
			return err
		}
		line += fmt.Sprintf(" %10.0f %8.0f", p.theirs/1e6, p.ours/1e6)
		sum.peak = peaks{max(sum.peak.theirs, p.theirs), max(sum.peak.ours, p.ours)}
		if p.ours > p.theirs {
			sum.hungrier = append(sum.hungrier, q.Name)
		}
	}
	fmt.Println(line)
	return nil
}
