// Command workloads times everyday queries beside DuckDB: on logs, wide tables, NULLs, skewed
// keys, floats, nested values and string keys. Each runs at several sizes, and through each
// way in which users run SQL. Every answer is checked first.
//
// A built job and "rddc run" are timed as whole processes, and a generated function inside its
// program. DuckDB is warm and in this process. The best time of each counts.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/bench/internal/race"
)

var (
	sizes = flag.String("rows", "10000,500000,5000000", "the `numbers` of rows in the large tables")
	from  = flag.String("from", "cached", "where the tables are: cached or parquet")
	runs  = flag.Int("runs", 2, "how often to time each side; 0 only checks the answers")
	only  = flag.String("queries", "", "which queries to run, such as LogWords,JoinStar (default: all)")
)

//go:embed queries.sql
var script string

func main() { race.Main(run) }

func run() error {
	if *from != "cached" && *from != "parquet" {
		return fmt.Errorf("-from is cached or parquet, not %q", *from)
	}
	queries, err := race.Pick(parse(script), *only)
	if err != nil {
		return err
	}
	var all []measured
	for text := range strings.SplitSeq(*sizes, ",") {
		rows, err := strconv.Atoi(text)
		if err != nil || rows < 1000 {
			return fmt.Errorf("-rows: %q is not a number of at least 1000", text)
		}
		m, err := measure(rows, queries)
		if err != nil {
			return fmt.Errorf("%d rows: %w", rows, err)
		}
		fmt.Printf("\n%d rows, %s: all %d answers match\n", rows, *from, len(queries))
		if *runs > 0 {
			m.print(queries)
			all = append(all, m)
		}
	}
	for i := 1; i < len(all); i++ {
		printGrowth(queries, all[i-1], all[i])
	}
	return nil
}

// parse returns the named queries of a script.
func parse(script string) (queries []race.Query) {
	for _, named := range slices.Delete(strings.Split(script, "-- name: "), 0, 1) {
		name, text, _ := strings.Cut(named, " :many\n")
		queries = append(queries, race.Query{Name: name, Text: strings.TrimRight(text, ";\n")})
	}
	return queries
}
