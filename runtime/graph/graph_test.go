package graph_test

import (
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/graph"
	"github.com/rddc/rddc/runtime/internal/jobtest"
	"github.com/rddc/rddc/runtime/rdd"
)

type (
	person  = graph.Vertex[string]
	triplet = graph.Triplet[string, int]
)

func people(c *rdd.Ctx) graph.Graph[string, int] {
	names := []rdd.Pair[int64, string]{{Key: 1, Value: "x"}, {Key: -2, Value: "b"}, {Key: 9, Value: "alone"}, {Key: 1, Value: "a"}}
	edges := []graph.Edge[int]{{Source: 1, Target: -2, Value: 10}, {Source: 1, Target: -2, Value: 20}, {Source: -2, Target: 3, Value: 30}, {Source: 3, Target: 3, Value: 40}}
	return graph.New(rdd.Parallelize(c, names), rdd.Parallelize(c, edges), "?", graph.Partitions(3))
}

func facts[V, E any](g graph.Graph[V, E]) []string {
	return slices.Sorted(slices.Values(jobtest.Must(rdd.Map(graph.Triplets(g), func(e graph.Triplet[V, E]) string {
		return fmt.Sprint(e.Source.Value, ">", e.Target.Value, ":", e.Value)
	}).Collect())))
}

func TestOperators(t *testing.T) {
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		g := people(c)
		assert.Equal(t, map[int64]string{1: "a", -2: "b", 3: "?", 9: "alone"}, values(g))
		assert.Equal(t, []string{"?>?:40", "a>b:10", "a>b:20", "b>?:30"}, facts(g))
		assert.Equal(t, []string{"?>?:40", "?>b:30", "b>a:10", "b>a:20"}, facts(g.Reverse()))
		assert.EqualValues(t, 7, jobtest.Must(graph.Undirected(g.Edges()).Count()))
		assert.Equal(t, []string{"?>?:43", "?>b:28", "b>a:11", "b>a:21"}, facts(graph.MapEdges(g, func(e graph.Edge[int]) int64 { return int64(e.Value) + e.Source }).Reverse()))
		assert.Equal(t, []string{"?>?:??", "a>b:ba", "a>b:ba", "b>?:?b"}, facts(graph.MapTriplets(g, func(e triplet) string { return e.Target.Value + e.Source.Value })))

		assert.Equal(t, map[int64]int64{1: 2, -2: 1, 3: 1, 9: 0}, values(graph.Degrees(g, graph.Out)))
		assert.Equal(t, map[int64]int64{1: 0, -2: 2, 3: 2, 9: 0}, values(graph.Degrees(g, graph.In)))
		assert.Equal(t, map[int64]int64{1: 2, -2: 3, 3: 3, 9: 0}, values(graph.Degrees(g.Reverse(), graph.Both)))

		sub := graph.Subgraph(g, func(v person) bool { return v.Value != "?" }, func(e triplet) bool { return e.Value > 10 })
		assert.Equal(t, map[int64]string{1: "a", -2: "b", 9: "alone"}, values(sub))
		assert.Equal(t, []string{"a>b:20"}, facts(sub))

		rows := rdd.Parallelize(c, []rdd.Pair[int64, string]{{Key: 1, Value: "1"}, {Key: 5, Value: "5"}, {Key: 1, Value: "2"}})
		assert.Equal(t, []string{"?>?:40", "a12>b:10", "a12>b:20", "b>?:30"}, facts(graph.JoinVertices(g, rows, func(v person, s string) string { return v.Value + s })))
		assert.Equal(t, map[int64]string{1: "a2", -2: "b-", 3: "?-", 9: "alone-"},
			values(graph.LeftJoinVertices(g, rows, func(v person, s rdd.Null[string]) string { return v.Value + s.Or("-") })))

		for direction, want := range map[graph.Direction]map[int64]int{graph.Out: {-2: 30, 3: 30}, graph.In: {1: 30, -2: 30}, graph.Both: {1: 30, -2: 60, 3: 30}} {
			sums := graph.AggregateMessages(g, direction, func(from, to person, edge int) (int, bool) { return edge, from.ID != to.ID }, func(a, b int) int { return a + b })
			assert.Equal(t, want, asMap(sums))
		}
	})
}

func TestFunctionsMayChangeTheirArguments(t *testing.T) {
	type lists = graph.Vertex[[]int]
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		g := graph.MapEdges(graph.MapVertices(people(c), func(person) []int { return []int{1} }), func(graph.Edge[int]) []int { return []int{1} })
		want := facts(g)
		facts(graph.MapVertices(g, func(v lists) int { v.Value[0]++; return 0 }))
		facts(graph.MapEdges(g, func(e graph.Edge[[]int]) int { e.Value[0]++; return 0 }))
		assert.Equal(t, want, facts(graph.Subgraph(g, func(v lists) bool { v.Value[0]++; return true }, func(e graph.Triplet[[]int, []int]) bool {
			e.Source.Value[0], e.Value[0] = 5, 5
			return true
		})))
		summed := graph.Pregel(g, graph.Out,
			func(round int, v lists, sum rdd.Null[[]int]) ([]int, bool) {
				v.Value[0] += sum.Or([]int{10})[0]
				return v.Value, round == 0
			},
			func(from, _ lists, _ []int) ([]int, bool) { return from.Value, true },
			func(a, b []int) []int { a[0], b[0] = a[0]+b[0], 0; return a })
		assert.Equal(t, map[int64][]int{1: {21}, -2: {33}, 3: {33}, 9: {21}}, values(summed))
		assert.Equal(t, want, facts(g))
	})
}

// One vertex after another is active, along a path through a large graph.
func TestARoundCostsWhatIsActive(t *testing.T) {
	const n, rounds = 200_000, 40
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		g := graph.FromEdges(rdd.Map(rdd.Range(c, 0, n), func(i int64) graph.Edge[int] { return graph.Edge[int]{Source: i, Target: i + 1} }), 0, graph.Partitions(2))
		var sent, updated atomic.Int64
		var allocated []uint64
		walked := graph.Pregel(g, graph.Out, func(round int, v graph.Vertex[int], steps rdd.Null[int]) (int, bool) {
			if updated.Add(1); steps.Valid {
				var stats runtime.MemStats
				runtime.ReadMemStats(&stats)
				allocated = append(allocated, stats.TotalAlloc)
			}
			return steps.Or(v.Value), v.ID == int64(round) && round < rounds
		}, func(from, _ graph.Vertex[int], _ int) (int, bool) { sent.Add(1); return from.Value + 1, true }, func(a, b int) int { return a + b })
		require.Equal(t, rdd.Some(rounds), jobtest.Must(walked.Indexed().Get(rounds)))
		assert.Equal(t, []int64{rounds, n + 1 + 2*rounds}, []int64{sent.Load(), updated.Load()})
		for i := range allocated[1:] {
			allocated[i] = allocated[i+1] - allocated[i]
		}
		assert.Less(t, slices.Min(allocated), uint64(n/4), "bytes in a round")
	})
}

func TestIndexesAreBuiltOnce(t *testing.T) {
	var built atomic.Int64
	session := rdd.NewSession()
	session.Engine().Scheduler.Observe = func(a dag.Attempt) error {
		if a.Partition == 0 && slices.Contains([]string{"shuffle edges", "Cache graph edges", "Cache graph routes"}, a.Name) {
			built.Add(1)
		}
		return nil
	}
	p := randomGraph(1, 100, 300)
	jobtest.Run(t, session, func(c *rdd.Ctx) {
		values(graph.ConnectedComponents(graph.BFS(graph.PageRank(p.load(c), graph.Ranking{Rounds: 30}), p.ids[0])))
	})
	assert.EqualValues(t, 3, built.Load())
}

func TestFixpoint(t *testing.T) {
	type pair = rdd.Pair[int64, int64]
	var computed atomic.Int64
	reach := func(c *rdd.Ctx, rounds int) (int64, error) {
		links := rdd.Map(rdd.Range(c, 0, 12), func(i int64) pair { computed.Add(1); return rdd.KV(i, (i+1)%12) })
		start := rdd.Parallelize(c, []int64{3})
		reached, err := graph.Fixpoint(start, rounds, func(r *graph.Round, reached rdd.Dataset[int64]) rdd.Dataset[int64] {
			joined := rdd.Join(graph.InvariantByKey(r, links), rdd.Map(reached, func(id int64) pair { return rdd.KV(id, id) }))
			return rdd.Distinct(graph.Invariant(r, start).Union(rdd.Map(rdd.Values(joined), func(j rdd.Joined[int64, int64]) int64 { return j.Left })))
		}, graph.Unchanged)
		return jobtest.Must(reached.Count()), err
	}
	jobtest.Run(t, nil, func(c *rdd.Ctx) {
		assert.EqualValues(t, 12, jobtest.Must(reach(c, 100)))
		assert.EqualValues(t, 12, computed.Load())
		n, err := reach(c, 4)
		assert.ErrorIs(t, err, graph.ErrUnsettled)
		assert.EqualValues(t, 5, n)
	})
	jobtest.UnderFaults(t, 3, func(c *rdd.Ctx) any { return jobtest.Must(reach(c, 100)) })
}
