package graph

import (
	"errors"
	"math"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// ConnectedComponents returns for each vertex the smallest ID in its component, with the
// edges' directions ignored.
//
// Each block reduces its edges to a spanning forest, and one task joins the forests. So it
// takes three steps however long the paths are. That task needs 36 bytes for each vertex, and 8
// for each of its mirrors, of which there is at most one for each edge.
func ConnectedComponents[V, E any](g Graph[V, E]) Graph[int64, E] {
	n := g.in.partitions
	// Vertex i of partition p has the number i*n+p. A hash leaves few of those unused.
	numbered := mapPieces(tablesOf(g.vertices), "graph numbers", func(t *rdd.Task, table *table[V]) frontier[uint32] {
		if int64(table.Len())*int64(n) > math.MaxUint32 {
			panic(errors.New("ConnectedComponents takes about 4 billion vertices at most"))
		}
		numbers := mem.Make[uint32](table.Len())
		for i := range numbers {
			numbers[i] = uint32(i*n + t.Partition())
		}
		return allOf(indexed.WithValues(table, numbers))
	})
	tables, arrivals := use(tablesOf(g.vertices)), newCourier[uint32](g.in).ship(numbered)
	spans := post(g.ctx(), "graph forests", 1, arrivals.after(tables), func(t *rdd.Task, send func(int, span)) {
		arrivals.open(t, func(v *view[uint32, E]) { send(0, span{tables.own(t).Keys(), spanningForest(v, t.Partition(), n)}) })
	})
	labels := post(g.ctx(), "graph components", n, []rdd.Dependency{spans}, func(t *rdd.Task, send func(int, []int64)) {
		for partition, labels := range joinSpans(spans.letters(t)) {
			send(partition, labels)
		}
	})
	return withTables(g, define(g.ctx(), "graph.ConnectedComponents", []rdd.Dependency{tables, labels}, func(t *rdd.Task) *table[int64] {
		return indexed.WithValues(tables.own(t), labels.letters(t)[0])
	}))
}

// A span is a partition's vertices, and pairs of numbers that connect what its block does.
type span struct {
	ids   []int64
	pairs [][2]uint32
}

func spanningForest[E any](v *view[uint32, E], partition, partitions int) [][2]uint32 {
	f, numbers := forest(upTo(len(v.senderValues))), v.senderValues
	pairs := mem.Make[[2]uint32](len(v.receivers) + len(f))[:0]
	for row, vertex := range v.receivers {
		senders := v.senders[v.starts[row]:v.starts[row+1]]
		root := f.root(senders[0])
		for _, sender := range senders[1:] {
			if f[sender] != root {
				root = f.join(root, f.root(sender))
			}
		}
		pairs = append(pairs, [2]uint32{vertex*uint32(partitions) + uint32(partition), numbers[root]})
	}
	for sender, number := range numbers {
		if root := f.root(uint32(sender)); root != uint32(sender) {
			pairs = append(pairs, [2]uint32{number, numbers[root]})
		}
	}
	return pairs
}

// joinSpans returns the labels of each partition's vertices.
func joinSpans(spans []span) [][]int64 {
	most := 0
	for _, s := range spans {
		most = max(most, len(s.ids))
	}
	f, smallest := forest(upTo(most*len(spans))), mem.Make[int64](most*len(spans))
	for _, s := range spans {
		for _, pair := range s.pairs {
			f.join(f.root(pair[0]), f.root(pair[1]))
		}
	}
	for i := range smallest {
		smallest[i] = math.MaxInt64
	}
	rootOf := func(partition, i int) uint32 { return f.root(uint32(i*len(spans) + partition)) }
	for partition, s := range spans {
		for i, id := range s.ids {
			root := rootOf(partition, i)
			smallest[root] = min(smallest[root], id)
		}
	}
	labels := make([][]int64, len(spans))
	for partition, s := range spans {
		labels[partition] = mem.Make[int64](len(s.ids))
		for i := range s.ids {
			labels[partition][i] = smallest[rootOf(partition, i)]
		}
	}
	return labels
}

// A forest is disjoint sets, as the parent of each member.
type forest []uint32

func (f forest) root(i uint32) uint32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// join takes two roots, and returns the one that is left.
func (f forest) join(a, b uint32) uint32 {
	f[max(a, b)] = min(a, b)
	return min(a, b)
}
