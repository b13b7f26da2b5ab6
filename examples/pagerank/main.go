// Pagerank ranks the vertices of a directed graph, given as lines of "source target".
//
//	rddc run ./examples/pagerank --input examples/pagerank/links.txt
package main

//go:generate go run ../../cmd/rddc generate

import (
	"context"
	"flag"
	"fmt"
	"iter"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
)

const damping = 0.85

// Params say what to rank, and for how many rounds.
type Params struct {
	Input  string
	Rounds int
}

type (
	link   = rdd.Pair[string, []string] // a vertex and its targets
	rank   = rdd.Pair[string, float64]
	ranked = rdd.Pair[string, rdd.Joined[[]string, float64]]
)

// PageRank gives ranks that add up to 1. The rank of a vertex with no links is shared by all.
var PageRank = rdd.NewJob(func(c *rdd.Ctx, p Params) ([]rank, error) {
	// The links are shuffled here and never again: each round's ranks come to them.
	links := rdd.ReduceByKey(rdd.FlatMap(rdd.ReadLines(c, p.Input), parse), func(a, b []string) []string { return append(a, b...) }).Cache()
	vertices, err := links.Count()
	if err != nil {
		return nil, err
	}
	n := float64(vertices)
	ranks := rdd.MapValues(links, func([]string) float64 { return 1 / n })
	previous := ranks.Uncache
	for range p.Rounds {
		joined := rdd.Join(links, ranks).Cache()
		sinks := rdd.Filter(joined, func(v ranked) bool { return len(v.Value.Left) == 0 })
		lost, err := rdd.Aggregate(sinks, 0, func(sum float64, v ranked) float64 { return sum + v.Value.Right }, add)
		if err != nil {
			return nil, err
		}
		previous() // this round's ranks are cached now
		previous = joined.Uncache
		received := rdd.ReduceByKey(rdd.FlatMap(joined, shares), add)
		ranks = rdd.MapValues(received, func(sum float64) float64 { return (1-damping)/n + damping*(sum+lost/n) })
	}
	return ranks.Collect()
})

func add(a, b float64) float64 { return a + b }

// parse gives a line's link, and its target too, so that every vertex has a row.
func parse(line string) iter.Seq[link] {
	return func(yield func(link) bool) {
		if ends := strings.Fields(line); len(ends) >= 2 && !strings.HasPrefix(line, "#") {
			_ = yield(link{Key: ends[0], Value: ends[1:2:2]}) && yield(link{Key: ends[1]})
		}
	}
}

// shares divides a vertex's rank among its targets, and keeps the vertex itself in play.
func shares(v ranked) iter.Seq[rank] {
	return func(yield func(rank) bool) {
		for _, target := range v.Value.Left {
			if !yield(rdd.KV(target, v.Value.Right/float64(len(v.Value.Left)))) {
				return
			}
		}
		yield(rdd.KV(v.Key, 0.0))
	}
}

func main() {
	var p Params
	flag.StringVar(&p.Input, "input", "examples/pagerank/links.txt", "the `FILE` of links")
	flag.IntVar(&p.Rounds, "rounds", 10, "how many rounds to run")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		ranks, err := PageRank.Run(ctx, session, p)
		for _, r := range ranks {
			fmt.Printf("%s\t%.6f\n", r.Key, r.Value)
		}
		return err
	})
}
