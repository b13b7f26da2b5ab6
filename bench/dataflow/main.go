// Command dataflow times rddc's Go jobs beside Spark, DuckDB and a plain loop, and checks
// every answer.
//
// A job is timed as a whole process. DuckDB is warm and in this process, and Spark is
// warm and timed inside its shell. The best time of each counts.
package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/bench/internal/race"
)

var (
	scale    = flag.Float64("scale", 1, "the size of the data; 1 is 250 MB of text and 20 million rows")
	sizes    = flag.String("records", "10000,200000,2000000", "the numbers of rows for the workloads on records")
	runs     = flag.Int("runs", 3, "how often to run each side")
	only     = flag.String("workloads", "wordcount,chain,sort,join", "the workloads to run; records stands for "+strings.Join(recordWorkloads, ", "))
	sparkDir = race.SparkFlag()
)

func main() { race.Main(run) }

func run() error {
	if *scale <= 0 || *runs < 1 {
		return errors.New("-scale and -runs must be positive")
	}
	var rows []int
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.Atoi(size)
		if rows = append(rows, n); err != nil || n < 1000 {
			return fmt.Errorf("-records has %q; want numbers from 1000 up", size)
		}
	}
	data, err := race.NewFolder(fmt.Sprintf("dataflow-%g", *scale))
	if err != nil {
		return err
	}
	b := bench{data}
	workloads := map[string]func() (contest, error){"wordcount": b.wordCount, "chain": b.chain, "sort": b.sort, "join": b.join}
	var others, onRecords []string
	for name := range strings.SplitSeq(*only, ",") {
		switch {
		case name == "records":
			onRecords = append(onRecords, recordWorkloads...)
		case slices.Contains(recordWorkloads, name):
			onRecords = append(onRecords, name)
		case workloads[name] != nil:
			others = append(others, name)
		default:
			return fmt.Errorf("no workload %q; see -help", name)
		}
	}
	for _, name := range others {
		c, err := workloads[name]()
		if err == nil {
			err = b.race(c)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if len(onRecords) > 0 {
		if err := b.records(onRecords, rows); err != nil {
			return err
		}
	}
	fmt.Println("\nall answers match")
	return nil
}
