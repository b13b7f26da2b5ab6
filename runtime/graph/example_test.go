package graph_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"testing/fstest"

	"github.com/rddc/rddc/runtime/graph"
	"github.com/rddc/rddc/runtime/rdd"
)

func ExampleConnectedComponents() {
	driver := func(c *rdd.Ctx, location string) ([]rdd.Pair[int64, int64], error) {
		g := graph.FromEdges(graph.ReadEdges(c, location), struct{}{})
		return graph.ConnectedComponents(g).Vertices().Collect()
	}
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	files := fstest.MapFS{"links.txt": {Data: []byte("1 2\n3 2\n7 8\n")}}
	components, err := job.Run(context.Background(), rdd.NewSession(rdd.WithFS(files)), "links.txt")
	slices.SortFunc(components, func(a, b rdd.Pair[int64, int64]) int { return cmp.Compare(a.Key, b.Key) })
	fmt.Println(components, err)
	// Output: [{1 1} {2 1} {3 1} {7 7} {8 7}] <nil>
}
