// Command dataflow times rddc's Go jobs beside Spark, DuckDB and a plain loop, and checks
// every answer.
//
// A job is timed as a whole process. DuckDB is warm and in this process, and Spark is
// warm and timed inside its shell. The best time of each counts.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/rddc/rddc/bench/internal/race"
)

var (
	scale    = flag.Float64("scale", 1, "the size of the data; 1 is 250 MB of text and 20 million rows")
	runs     = flag.Int("runs", 3, "how often to run each side")
	only     = flag.String("workloads", "wordcount,chain,sort,join", "the workloads to run")
	sparkDir = race.SparkFlag()
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *scale <= 0 || *runs < 1 {
		log.Fatal("-scale and -runs must be positive")
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	data, err := race.NewFolder(fmt.Sprintf("dataflow-%g", *scale))
	if err != nil {
		return err
	}
	b := bench{data}
	workloads := map[string]func() (contest, error){"wordcount": b.wordCount, "chain": b.chain, "sort": b.sort, "join": b.join}
	names := strings.Split(*only, ",")
	if i := slices.IndexFunc(names, func(name string) bool { return workloads[name] == nil }); i >= 0 {
		return fmt.Errorf("no workload %q; want wordcount, chain, sort or join", names[i])
	}
	for _, name := range names {
		c, err := workloads[name]()
		if err == nil {
			err = b.race(c)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	fmt.Println("\nall answers match")
	return nil
}
