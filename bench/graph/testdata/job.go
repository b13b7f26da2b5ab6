// Job is rddc's side of the graph benchmark. It prints the nanoseconds that an algorithm
// took on the loaded graph, and a checksum of its result.
package main

import (
	"context"
	"flag"
	"fmt"
	"time"

	"github.com/rddc/rddc/runtime/graph"
	"github.com/rddc/rddc/runtime/rdd"
)

const rounds = 10

// Params are the flags.
type Params struct{ Algorithm, Edges string }

// Run loads a graph, and times one algorithm.
var Run = rdd.NewJob(func(c *rdd.Ctx, p Params) (string, error) {
	g := graph.FromEdges(graph.ReadEdges(c, p.Edges), struct{}{})
	if _, err := graph.Degrees(g, graph.Out).Indexed().Count(); err != nil { // which builds the indexes
		return "", err
	}
	start := time.Now()
	var result rdd.Dataset[rdd.Pair[int64, float64]]
	switch p.Algorithm {
	case "pagerank":
		result = graph.PageRank(g, graph.Ranking{Rounds: rounds}).Vertices()
	case "pregel":
		result = rdd.MapValues(byPregel(g).Vertices(), func(p page) float64 { return p.rank })
	case "components":
		result = rdd.MapValues(graph.ConnectedComponents(g).Vertices(), func(label int64) float64 { return float64(label) })
	default:
		return "", fmt.Errorf("no algorithm %q", p.Algorithm)
	}
	sums, err := rdd.Aggregate(result, [2]float64{},
		func(s [2]float64, v rdd.Pair[int64, float64]) [2]float64 {
			return [2]float64{s[0] + v.Value*float64(v.Key%1000), s[1] + v.Value}
		},
		func(a, b [2]float64) [2]float64 { return [2]float64{a[0] + b[0], a[1] + b[1]} })
	return fmt.Sprintf("%d %.5f", time.Since(start), sums[0]/max(sums[1], 1e-9)), err
})

type page struct{ rank, links float64 }

// byPregel is PageRank as GraphX defines it, in which the rank of a sink is lost.
func byPregel[V, E any](g graph.Graph[V, E]) graph.Graph[page, E] {
	pages := graph.MapVertices(graph.Degrees(g, graph.Out), func(v graph.Vertex[int64]) page { return page{1, float64(v.Value)} })
	return graph.Pregel(pages, graph.Out,
		func(round int, v graph.Vertex[page], sum rdd.Null[float64]) (page, bool) {
			if round > 0 {
				v.Value.rank = 0.15 + 0.85*sum.Or(0)
			}
			return v.Value, round < rounds
		},
		func(from, _ graph.Vertex[page], _ E) (float64, bool) { return from.Value.rank / from.Value.links, true },
		func(a, b float64) float64 { return a + b })
}

func main() {
	var p Params
	flag.StringVar(&p.Algorithm, "algorithm", "pagerank", "`pagerank|pregel|components`")
	flag.StringVar(&p.Edges, "edges", "", "the `FILE` of edges")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		line, err := Run.Run(ctx, session, p)
		fmt.Println(line)
		return err
	})
}
