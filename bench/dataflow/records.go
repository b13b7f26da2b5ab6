package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/race"
)

var (
	//go:embed testdata/job
	program embed.FS
	//go:embed records.scala
	recordsScala string
)

// recordWorkloads are the jobs of testdata/job, and the functions of records.scala.
var recordWorkloads = strings.Fields("sessions distinct paths top collect index iterate rollup emails outer cogroup json")

// A trial is one of those at one size.
type trial struct {
	name, data string
	rows       int
	want       string
	ours       []race.Results // as a built job, through rddc run, and in a warm process
}

// records times workloads on structs with strings and slices. Spark runs all in one shell.
func (b bench) records(names []string, sizes []int) error {
	if err := b.buildRecords(); err != nil {
		return err
	}
	var trials []trial
	var calls []race.SparkCall
	for _, rows := range sizes {
		data := b.Path(fmt.Sprint("records-", rows))
		if err := generateRecords(data, rows); err != nil {
			return err
		}
		for _, name := range names {
			t := trial{name: name, data: data, rows: rows}
			if err := b.try(&t); err != nil {
				return fmt.Errorf("%s on %d rows: %w", name, rows, err)
			}
			call := race.SparkCall{Timed: fmt.Sprintf("Records.%s(spark, %q)", name, data)}
			if len(trials) < 2*len(names) { // which leaves it warm for larger sizes
				call.Warm = call.Timed
			}
			trials, calls = append(trials, t), append(calls, call)
		}
	}
	var theirs []race.Results
	if *sparkDir != "" {
		var err error
		if theirs, err = b.Spark(*sparkDir, recordsScala, *runs, calls...); err != nil {
			return err
		}
	}
	return reportRecords(trials, theirs)
}

func (b bench) buildRecords() error {
	files := map[string][]byte{}
	paths, err := fs.Glob(program, "testdata/job/*.go")
	for i := 0; err == nil && i < len(paths); i++ {
		files[filepath.Base(paths[i])], err = program.ReadFile(paths[i])
	}
	if err == nil {
		_, err = b.Program("records", files)
	}
	return err
}

func (b bench) try(t *trial) (err error) {
	args := []string{"--workload", t.name, "--data", t.data}
	built := func(more ...string) *exec.Cmd { return race.Command(b.Path("records"), append(more, args...)...) }
	if t.want, err = remembered(filepath.Join(t.data, t.name+".answer"), built("--plain")); err != nil {
		return err
	}
	t.ours, err = race.Turns(*runs,
		process("built", false, func() *exec.Cmd { return built() }),
		process("rddc run", false, func() *exec.Cmd {
			cmd := race.Command(b.Path("rddc"), append([]string{"run", "./records"}, args...)...)
			cmd.Dir = b.Path("module")
			return cmd
		}),
		process("Job.Run", true, func() *exec.Cmd {
			cmd := built("--repeat", "2")
			cmd.Env = append(os.Environ(), "GOGC=100") // the collector as in any program, and not as rdd.Main sets it
			return cmd
		}))
	return errors.Join(err, t.check(t.ours...))
}

func (t trial) check(sides ...race.Results) error {
	for _, results := range sides {
		for _, r := range results {
			if r.Answer != t.want {
				return fmt.Errorf("the answer is %s, want %s", r.Answer, t.want)
			}
		}
	}
	return nil
}

// process times a whole process, or else its last run from inside.
func process(name string, inside bool, command func() *exec.Cmd) race.Side {
	return race.Side{Name: name, Run: func() (r race.Result, err error) {
		var out strings.Builder
		if r.Took, err = race.Timed(&out, command()); err != nil {
			return r, err
		}
		lines := strings.Split(strings.TrimSpace(out.String()), "\n")
		var own time.Duration
		if _, err = fmt.Sscan(lines[len(lines)-1], &own, &r.Answer); inside {
			r.Took = own
		}
		return r, err
	}}
}

// remembered returns a command's answer, which it keeps in a file.
func remembered(path string, cmd *exec.Cmd) (string, error) {
	if answer, err := os.ReadFile(path); err == nil {
		return string(answer), nil
	}
	r, err := process("plain Go", false, func() *exec.Cmd { return cmd }).Run()
	if err != nil {
		return "", err
	}
	return r.Answer, os.WriteFile(path, []byte(r.Answer), 0o666)
}

// reportRecords prints the best times and, if Spark ran, how many times its speed each way has.
func reportRecords(trials []trial, spark []race.Results) error {
	var scores [3]race.Score
	for i, t := range trials {
		if i == 0 || t.rows != trials[i-1].rows {
			fmt.Printf("\n%-18s %9s %9s %9s %9s   times Spark's speed\n", fmt.Sprint(t.rows, " rows, ms"), "built", "rddc run", "Job.Run", "Spark")
			clear(scores[:])
		}
		theirs, ratios := math.NaN(), ""
		if spark != nil {
			if err := t.check(spark[i]); err != nil {
				return fmt.Errorf("%s on %d rows in Spark: %w", t.name, t.rows, err)
			}
			theirs = spark[i].Best()
			for way := range scores {
				ratios += fmt.Sprintf(" %6.1f", scores[way].Add(t.name, spark[i], t.ours[way]))
			}
		}
		fmt.Printf("%-18s %9.1f %9.1f %9.1f %9.1f %s\n", t.name, t.ours[0].Best(), t.ours[1].Best(), t.ours[2].Best(), theirs, ratios)
		if spark != nil && (i == len(trials)-1 || t.rows != trials[i+1].rows) {
			fmt.Printf("built: %s\nrddc run: %s\nJob.Run: %s\n", scores[0], scores[1], scores[2])
		}
	}
	return nil
}
