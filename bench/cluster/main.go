// Command cluster times TPC-H from Parquet on two workers of one core each, beside the same
// job in one process and beside Spark. It needs the programs temporal and weed.
//
// The servers and the driver share the workers' cores. A query is a whole process of the
// driver, while Spark is warm and timed inside its shell. The best time of each counts.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/race"
)

var (
	scale    = flag.Float64("sf", 1, "the scale factor")
	runs     = flag.Int("runs", 2, "how often to time each query")
	onDisk   = flag.Bool("folder", false, "pass data through a shared folder, and not through S3")
	sparkDir = race.SparkFlag()
)

func main() { race.Main(run) }

func run() error {
	data, err := race.NewFolder(fmt.Sprintf("tpch-%g", *scale))
	if err != nil {
		return err
	}
	job, queries, err := buildTPCH(data, *scale, 122_880, "")
	if err != nil {
		return err
	}
	ours, answers, err := measure(job, queries)
	if err != nil || *sparkDir == "" {
		return err
	}
	theirs, err := raceSpark(data, queries, answers)
	if err == nil {
		race.Report("Spark", queries, theirs, ours)
	}
	return err
}

func measure(job string, queries []race.Query) (ours []race.Results, answers []string, err error) {
	s := site{job: job}
	if s.dir, err = os.MkdirTemp("", "cluster"); err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(s.dir) }()
	server, err := startTemporal(s.dir, freePort())
	if err != nil {
		return nil, nil, err
	}
	defer server.kill()
	if s.temporal, s.scratch = server.address, s.dir; !*onDisk {
		weed, err := startSeaweed(s.dir)
		if err != nil {
			return nil, nil, err
		}
		defer weed.kill()
		if err := weed.requestCost(); err != nil {
			return nil, nil, err
		}
		s.scratch, s.env = "s3://"+bucket, weed.env
	}
	var workers [2]*process
	for i := range workers {
		if workers[i], err = s.worker("info"); err != nil {
			return nil, nil, err
		}
		defer workers[i].kill()
	}
	var alone []race.Results
	for _, q := range queries {
		results, err := race.Turns(*runs, side("alone", func() (*process, error) { return start(s.dir, nil, job, flagsOf(q)...) }),
			side("cluster", func() (*process, error) { return s.driver(flagsOf(q)...) }))
		if err == nil && results[0][0].Answer != results[1][0].Answer {
			err = errors.New("the cluster's answer is not that of one machine")
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", q.Name, err)
		}
		alone, ours, answers = append(alone, results[0]), append(ours, results[1]), append(answers, results[0][0].Answer)
	}
	race.Report("alone", queries, alone, ours)
	if err := s.taskCost(workers[:], queries[5]); err != nil {
		return nil, nil, err
	}
	return ours, answers, s.loseOne(workers[0], queries[8], ours[8].Best())
}

func flagsOf(q race.Query) []string { return []string{"--query", q.Name, "--format", "jsonl"} }

func side(name string, begin func() (*process, error)) race.Side {
	return race.Side{Name: name, Run: func() (r race.Result, err error) {
		start := time.Now()
		p, err := begin()
		if err == nil {
			r.Answer, err = p.output()
		}
		r.Took = time.Since(start)
		return r, err
	}}
}

// loseOne kills a worker in the middle of a query, and starts another in its place.
func (s site) loseOne(victim *process, q race.Query, usual float64) error {
	before, start := len(victim.logged("task")), time.Now()
	driver, err := s.driver(flagsOf(q)...)
	if err == nil {
		err = driver.until(func() bool { return len(victim.logged("task")) >= before+8 })
	}
	if err != nil {
		return err
	}
	victim.kill()
	spare, err := s.worker("info")
	if err != nil {
		return err
	}
	defer spare.kill()
	_, err = driver.output()
	fmt.Printf("\n%s takes %.1f s longer if a worker is killed and replaced\n", q.Name, time.Since(start).Seconds()-usual/1e3)
	return err
}

// Spark's default of 200 shuffle partitions is for a larger cluster.
const sparkSetup = `
spark.conf.set("spark.sql.shuffle.partitions", 4L * sc.defaultParallelism)
def ask(query: String): () => String = {
  val rows = spark.sql(query).collect()
  () => rows.length.toString
}
`

// raceSpark warms the JVM on one query. It checks only how many rows each gives.
func raceSpark(data race.Folder, queries []race.Query, answers []string) ([]race.Results, error) {
	setup := sparkSetup
	for _, table := range tables {
		setup += fmt.Sprintf("spark.read.parquet(%q).createTempView(%q)\n", data.Path(table+".parquet"), table)
	}
	calls := make([]race.SparkCall, len(queries))
	for i, q := range queries {
		calls[i].Timed = fmt.Sprintf("ask(%q)", strings.TrimRight(q.Text, "; \n"))
	}
	calls[0].Warm = calls[2].Timed
	results, err := data.Spark(*sparkDir, setup, *runs, calls...)
	for i, r := range results {
		if want := fmt.Sprint(strings.Count(answers[i], "\n")); r[0].Answer != want {
			return nil, fmt.Errorf("%s gives %s rows in Spark, and %s here", queries[i].Name, r[0].Answer, want)
		}
	}
	return results, err
}
