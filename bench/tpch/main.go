// Command tpch times rddc beside DuckDB on TPC-H, after checking every answer.
//
// Each query is a whole process of a built job, against a warm DuckDB in this
// process on the same cores. They take turns, and the best time of each counts.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
)

var (
	scale     = flag.Float64("sf", 1, "the scale factor")
	sources   = flag.String("from", "cached,parquet,csv", "what to read the tables from")
	irregular = flag.Bool("irregular", false, "shuffle the rows, spread the keys, and let columns be NULL")
	runs      = flag.Int("runs", 5, "how often to time each query; 0 only checks the answers")
	only      = flag.String("queries", "", "the numbers of the queries to run, such as 1,6 (default: all)")
	workDir   = flag.String("dir", filepath.Join(os.TempDir(), "rddc-bench"), "where to keep the data and the jobs")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	dir, err := filepath.Abs(*workDir)
	if err != nil {
		return err
	}
	data := dataset{dir: filepath.Join(dir, fmt.Sprintf("tpch-%g", *scale))}
	if *irregular {
		data.dir += "-irregular"
	}
	if err := data.generate(); err != nil {
		return err
	}
	compiler := filepath.Join(dir, "rddc")
	if err := oracle.BuildCompiler(compiler); err != nil {
		return err
	}
	for source := range strings.SplitSeq(*sources, ",") {
		if err := compare(data, compiler, source); err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
	}
	return nil
}
