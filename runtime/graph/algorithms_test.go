package graph_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rddc/rddc/runtime/graph"
	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
)

func asMap[V any](d rdd.Dataset[rdd.Pair[int64, V]]) map[int64]V {
	all := map[int64]V{}
	for _, row := range jobtest.Must(d.Collect()) {
		all[row.Key] = row.Value
	}
	return all
}

func values[V, E any](g graph.Graph[V, E]) map[int64]V { return asMap(g.Vertices()) }

func failure[V, E any](g graph.Graph[V, E]) error { return jobtest.ErrorOf(g.Vertices().Count()) }

func TestAlgorithmsMatchTheirDefinitions(t *testing.T) {
	for seed, size := range []struct{ vertices, edges, partitions int }{{1, 0, 1}, {2, 3, 5}, {30, 40, 3}, {40, 600, 2}, {500, 900, 4}, {400, 4000, 7}, {300, 300, 20}} {
		p := randomGraph(uint64(seed), size.vertices, size.edges)
		jobtest.Run(t, nil, func(c *rdd.Ctx) {
			g := p.load(c, graph.Partitions(size.partitions))
			assert.InDeltaMapValues(t, p.pageRank(20), values(graph.PageRank(g, graph.Ranking{Rounds: 20})), 1e-12)
			assert.Equal(t, p.depths(), values(graph.BFS(g, p.ids[0])))
			assert.Equal(t, p.distances(), values(graph.ShortestPaths(g, p.ids[0])))
			assert.Equal(t, p.components(), values(graph.ConnectedComponents(g)))
			assert.Equal(t, p.components(), values(componentsByPregel(g)))
			assert.Equal(t, p.communities(4), values(graph.LabelPropagation(g, 4)))
			triangles, clustering := p.triangles()
			assert.Equal(t, triangles, values(graph.Triangles(g)))
			assert.Equal(t, clustering, values(graph.Clustering(g)))
		})
	}
}

func componentsByPregel[V, E any](g graph.Graph[V, E]) graph.Graph[int64, E] {
	return graph.Pregel(graph.MapVertices(g, func(v graph.Vertex[V]) int64 { return v.ID }), graph.Both,
		func(round int, v graph.Vertex[int64], offer rdd.Null[int64]) (int64, bool) {
			return offer.Or(v.Value), round == 0 || offer.Valid
		},
		func(from, to graph.Vertex[int64], _ E) (int64, bool) { return from.Value, from.Value < to.Value },
		func(a, b int64) int64 { return min(a, b) })
}

// With this many edges the graph chooses several partitions for itself.
func TestTheDefaultLayout(t *testing.T) {
	p := randomGraph(1, 5000, 140_000)
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		g := p.load(c)
		assert.Equal(t, 4, jobtest.Must(g.Vertices().Partitions()))
		assert.InDeltaMapValues(t, p.pageRank(2), values(graph.PageRank(g, graph.Ranking{Rounds: 2})), 1e-12)
	})
}

func TestPageRankSharesTheRankOfSinks(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		g := graph.FromEdges(rdd.Parallelize(c, []graph.Edge[int]{{Source: 1, Target: 2}, {Source: 1, Target: 3}}), 0)
		assert.InDeltaMapValues(t, map[int64]float64{1: 0.238889, 2: 0.380556, 3: 0.380556}, values(graph.PageRank(g, graph.Ranking{Rounds: 1})), 1e-6)
		settled := graph.PageRank(g, graph.Ranking{Rounds: math.MaxInt, Damping: 0.5, Tolerance: 1e-10})
		assert.InDeltaMapValues(t, map[int64]float64{1: 4. / 14, 2: 5. / 14, 3: 5. / 14}, values(settled), 1e-9)
	})
}

func TestPageRankWithNoRoundsSettles(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		// With no damping, rank swings between 1 and the others for ever.
		p := plain{edges: []graph.Edge[float64]{{Source: 1, Target: 2}, {Source: 1, Target: 3}, {Source: 2, Target: 1}, {Source: 3, Target: 1}}}
		g, want := p.load(c), map[int64]float64{1: 18. / 37, 2: 9.5 / 37, 3: 9.5 / 37}
		assert.InDeltaMapValues(t, want, values(graph.PageRank(g, graph.Ranking{})), 1e-6)
		assert.InDeltaMapValues(t, want, values(graph.PageRank(g, graph.Ranking{Tolerance: 1e-10})), 1e-10)
		assert.ErrorIs(t, failure(graph.PageRank(g, graph.Ranking{Damping: 1})), graph.ErrUnsettled)
	})
}

func TestAnEmptyGraph(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		g := plain{}.load(c)
		assert.Empty(t, values(graph.PageRank(g, graph.Ranking{Rounds: 2})))
		assert.Empty(t, values(graph.Clustering(graph.LabelPropagation(componentsByPregel(graph.ConnectedComponents(g)), 1))))
	})
}

func TestFailuresReachTheAction(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		p := plain{edges: []graph.Edge[float64]{{Source: 1, Target: 2, Value: -1}}}
		g := p.load(c)
		assert.EqualError(t, failure(graph.Triangles(graph.BFS(g, 3))), "the source 3 is not a vertex of the graph")
		assert.ErrorContains(t, failure(graph.ShortestPaths(g, 1)), "the edge from 1 to 2 has -1")
		assert.ErrorContains(t, failure(graph.PageRank(g, graph.Ranking{Damping: 85})), "damping from 0 to 1")
		assert.ErrorContains(t, failure(graph.LabelPropagation(g, -1)), "-1 rounds")
		assert.ErrorContains(t, failure(graph.ConnectedComponents(p.load(c, graph.Partitions(0)))), "0 partitions")
		var unset graph.Graph[int, int]
		for _, err := range []error{failure(componentsByPregel(unset)), failure(graph.Clustering(unset)), failure(graph.Subgraph(unset, nil, nil)), failure(graph.MapEdges(unset, func(graph.Edge[int]) int { return 0 }))} {
			assert.ErrorContains(t, err, "before it has been given a value")
		}
	})
}

func TestAlgorithmsSurviveFaults(t *testing.T) {
	p := randomGraph(7, 120, 400)
	jobtest.UnderFaults(t, 6, func(c *rdd.Ctx) any {
		g := graph.Subgraph(p.load(c, graph.Partitions(3)), nil, func(e graph.Triplet[int64, float64]) bool { return e.Value > 0 })
		return []any{
			jobtest.Must(graph.PageRank(g, graph.Ranking{Rounds: 15}).Vertices().Collect()),
			values(graph.ShortestPaths(g, p.ids[0])), values(componentsByPregel(g)), values(graph.ConnectedComponents(g)),
			values(graph.LabelPropagation(g, 3)), values(graph.Clustering(g)),
		}
	})
}
