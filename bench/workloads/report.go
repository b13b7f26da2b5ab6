package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rddc/rddc/bench/internal/race"
)

// ways are rddc's sides, each with the side of DuckDB that does the same.
var ways = []struct {
	name         string
	ours, theirs int
}{{"job", builtJob, duckPrinting}, {"run", rddcRun, duckPrinting}, {"function", generatedFunction, duckFetching}}

// print gives each way's time in milliseconds, and how many times DuckDB's speed that is.
func (m measured) print(queries []race.Query) {
	fmt.Printf("%-18s %9s", "query", "DuckDB")
	for _, way := range ways {
		fmt.Printf(" %9s %6s", way.name, "ratio")
	}
	scores, losses := make([]race.Score, len(ways)), make([]int, len(ways))
	for i, sides := range m.results {
		fmt.Printf("\n%-18s %9.1f", queries[i].Name, sides[duckPrinting].Best())
		for w, way := range ways {
			ratio := scores[w].Add(queries[i].Name, sides[way.theirs], sides[way.ours])
			fmt.Printf(" %9.1f %6.2f", sides[way.ours].Best(), ratio)
			if ratio < 1 {
				losses[w]++
			}
		}
	}
	fmt.Println()
	for w, way := range ways {
		fmt.Printf("%-9s %v; %d slower than DuckDB\n", way.name+":", scores[w], losses[w])
	}
}

// printGrowth names the queries whose jobs slow down most from one size to the next.
func printGrowth(queries []race.Query, small, large measured) {
	growth := func(i, side int) float64 { return large.results[i][side].Best() / small.results[i][side].Best() }
	order := make([]int, len(queries))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(growth(b, builtJob), growth(a, builtJob)) })
	fmt.Printf("\nFrom %d to %d rows, these jobs' times grow most:\n", small.rows, large.rows)
	for _, i := range order[:min(5, len(order))] {
		fmt.Printf("%-18s %6.1f times, and DuckDB's %.1f\n", queries[i].Name, growth(i, builtJob), growth(i, duckPrinting))
	}
}
