// Command stream times a running word count beside Spark Streaming and Spark's Structured
// Streaming, and checks every answer.
//
// All input is there at the start, and each side takes it a file a batch. Each keeps the
// totals in a checkpoint, and writes those that a batch has changed as CSV. The job is timed
// as a whole process, and Spark warm and inside its shell.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

var (
	megabytes = flag.Float64("mb", 25, "the megabytes of text in a batch")
	batches   = flag.Int("batches", 10, "the number of batches")
	runs      = flag.Int("runs", 3, "how often to run the job; Spark runs once")
	sparkDir  = race.SparkFlag()
)

//go:embed streams.scala
var scala string

func main() { race.Main(run) }

func run() error {
	if *megabytes <= 0 || *batches < 1 || *runs < 1 {
		return errors.New("-mb, -batches and -runs must be positive")
	}
	data, err := race.NewFolder(fmt.Sprintf("stream-%gx%d", *megabytes, *batches))
	if err != nil {
		return err
	}
	input, job, scratch := data.Path("in"), data.Path("streamcount"), data.Path("scratch")
	want, err := generate(input)
	if err != nil {
		return err
	}
	root, err := oracle.Checkout()
	if err == nil {
		err = errors.Join(data.Rddc(root, "build", "./examples/streamcount", "-o", job), os.RemoveAll(scratch))
	}
	if err != nil {
		return err
	}
	results, err := race.Turns(*runs, race.Side{Name: "rddc", Run: func() (race.Result, error) {
		took, err := race.Timed(nil, race.Command(job, "--input", input, "--output", scratch+"/out", "--checkpoint", scratch+"/checkpoint", "--batch-files", "1", "--until-idle"))
		if err == nil {
			err = check(scratch+"/out", want)
		}
		return race.Result{Took: took}, errors.Join(err, os.RemoveAll(scratch))
	}})
	if err != nil {
		return err
	}
	names := []string{"rddc"}
	if *sparkDir != "" {
		call := func(function string) race.SparkCall {
			names = append(names, "Spark, "+function)
			of := func(folder string, files int) string {
				return fmt.Sprintf("Streams.%s(spark, %q, %q, %d)", function, input, scratch+"/"+function+folder, files)
			}
			return race.SparkCall{Warm: of("-warm", min(2, *batches)) + "()", Timed: of("", *batches)}
		}
		theirs, err := data.Spark(*sparkDir, scala, 1, call("mapWithState"), call("structured"))
		if err != nil {
			return err
		}
		for _, r := range theirs {
			if err := check(r[0].Answer, want); err != nil {
				return err
			}
		}
		results = append(results, theirs...)
	}
	fmt.Printf("A running word count over %d batches of %g MB\n%-20s %10s %8s %13s\n", *batches, *megabytes, "", "ms", "MB/s", "times rddc's")
	for i, name := range names {
		ms := results[i].Best()
		fmt.Printf("%-20s %10.1f %8.1f %13.2f\n", name, ms, *megabytes*float64(*batches)*1e3/ms, ms/results[0].Best())
	}
	fmt.Println("\nall answers match")
	return os.RemoveAll(scratch)
}
