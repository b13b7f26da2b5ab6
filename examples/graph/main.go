// Graph runs one algorithm on a graph that is given as lines of "source target [weight]",
// and prints a line of "vertex value" for each vertex, in order.
//
//	rddc run ./examples/graph --algorithm sssp --edges examples/graph/roads.txt --undirected --source 1
package main

//go:generate go run ../../cmd/rddc generate

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/rddc/rddc/runtime/graph"
	"github.com/rddc/rddc/runtime/rdd"
)

// Params are the flags.
type Params struct {
	Algorithm, Edges, Vertices string
	Undirected                 bool
	Source                     int64
	Iterations                 int
	Output                     io.Writer
}

// Analyse prints its result, and returns the number of vertices.
var Analyse = rdd.NewJob(func(c *rdd.Ctx, p Params) (int, error) {
	unweighted := func() graph.Graph[struct{}, struct{}] { return load(c, p, graph.ReadEdges(c, p.Edges)) }
	switch p.Algorithm {
	case "pagerank":
		return show(p.Output, graph.PageRank(unweighted(), graph.Ranking{Rounds: p.Iterations}))
	case "bfs":
		return show(p.Output, graph.BFS(unweighted(), p.Source))
	case "wcc":
		return show(p.Output, graph.ConnectedComponents(unweighted()))
	case "sssp":
		return show(p.Output, graph.ShortestPaths(load(c, p, graph.ReadWeightedEdges(c, p.Edges)), p.Source))
	case "cdlp":
		return show(p.Output, graph.LabelPropagation(unweighted(), p.Iterations))
	case "lcc":
		return show(p.Output, graph.Clustering(unweighted()))
	}
	return 0, fmt.Errorf("no algorithm %q; want pagerank, bfs, wcc, sssp, cdlp or lcc", p.Algorithm)
})

func load[E any](c *rdd.Ctx, p Params, edges rdd.Dataset[graph.Edge[E]]) graph.Graph[struct{}, E] {
	if p.Undirected {
		edges = graph.Undirected(edges)
	}
	if p.Vertices == "" {
		return graph.FromEdges(edges, struct{}{})
	}
	return graph.New(graph.ReadVertices(c, p.Vertices), edges, struct{}{})
}

func show[V int64 | float64, E any](to io.Writer, g graph.Graph[V, E]) (n int, err error) {
	out := bufio.NewWriter(to)
	for v, err := range rdd.SortBy(g.Vertices(), func(v rdd.Pair[int64, V]) int64 { return v.Key }).All() {
		var value any = v.Value
		if math.IsInf(float64(v.Value), 1) {
			value = "Infinity"
		}
		if err == nil {
			_, err = fmt.Fprintln(out, v.Key, value)
		}
		if n++; err != nil {
			return 0, err
		}
	}
	return n, out.Flush()
}

func main() {
	p := Params{Output: os.Stdout}
	flag.StringVar(&p.Algorithm, "algorithm", "pagerank", "what to run: `pagerank|bfs|wcc|sssp|cdlp|lcc`")
	flag.StringVar(&p.Edges, "edges", "", "the `FILE` of edges")
	flag.StringVar(&p.Vertices, "vertices", "", "a `FILE` of further vertices, one on each line")
	flag.BoolVar(&p.Undirected, "undirected", false, "each edge is listed once, and goes both ways")
	flag.Int64Var(&p.Source, "source", 1, "the `vertex` at which bfs and sssp start")
	flag.IntVar(&p.Iterations, "iterations", 10, "how many rounds pagerank and cdlp run; with 0, pagerank runs until it settles")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		if p.Edges == "" {
			return errors.New("name the graph with --edges FILE")
		}
		_, err := Analyse.Run(ctx, session, p)
		return err
	})
}
