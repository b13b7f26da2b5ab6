package graph

import (
	"cmp"
	"fmt"
	"math"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
)

// Ranking says how [PageRank] runs. With no Rounds it runs until the ranks settle, to a
// Tolerance of 1e-6 by default, and fails with [ErrUnsettled] if 1,000 rounds are too few.
type Ranking struct {
	Rounds    int     // the most to run
	Damping   float64 // the chance of following an edge; 0.85 if it is zero
	Tolerance float64 // stop once all ranks together move by less in a round
}

const settlingRounds = 1000

// ranks are one partition's, after a round.
type ranks struct {
	shares frontier[float64] // what each vertex gives to each of its edges; a sink has its whole rank
	totals
}

type totals struct{ sunk, moved float64 }

// PageRank returns ranks that add up to 1. They start equal, and the rank of a vertex
// with no way out is shared by all.
func PageRank[V, E any](g Graph[V, E], r Ranking) Graph[float64, E] {
	damping := cmp.Or(r.Damping, 0.85)
	count, err := g.vertices.Count()
	if valid := damping > 0 && damping <= 1 && r.Rounds >= 0 && r.Tolerance >= 0; !valid {
		err = fmt.Errorf("PageRank needs a damping from 0 to 1, and rounds and a tolerance from 0 up; got %v, %d and %v", r.Damping, r.Rounds, r.Tolerance)
	}
	if r.Rounds == 0 {
		r.Tolerance = cmp.Or(r.Tolerance, 1e-6)
	}
	if err != nil {
		return broken[float64, E](g.ctx(), err)
	}
	n, c := float64(count), newCourier[float64](g.in)
	tables, routings := use(tablesOf(g.vertices)), use(g.in.routings)
	state := define(g.ctx(), "graph.PageRank", []rdd.Dependency{tables, routings}, func(t *rdd.Task) ranks {
		table := tables.own(t)
		none := indexed.WithValues(table, mem.Make[float64](table.Len()))
		return rerank(none, routings.own(t).farDegrees, mem.Make[float64](table.Len()), 1/n, 0)
	}).cached()
	var before pieces[ranks]
	for round := 0; ; round++ {
		parts, err := summarise(state, func(r ranks) totals { return r.totals })
		if before.boxes.Uncache(); err != nil {
			return broken[float64, E](g.ctx(), err)
		}
		var all totals
		for _, part := range parts {
			all = totals{all.sunk + part.sunk, all.moved + part.moved}
		}
		if round > 0 && (round == r.Rounds || all.moved < r.Tolerance) {
			break
		}
		if r.Rounds == 0 && round == settlingRounds {
			state.boxes.Uncache()
			return broken[float64, E](g.ctx(), fmt.Errorf("PageRank: %w after %d rounds; give it Rounds, or a Tolerance above %.3g", ErrUnsettled, round, all.moved))
		}
		old, arrivals := use(state), c.ship(mapPieces(state, "graph shares", func(_ *rdd.Task, r ranks) frontier[float64] { return r.shares }))
		before, state = state, define(g.ctx(), "graph.PageRank", arrivals.after(old), func(t *rdd.Task) ranks {
			shares := old.own(t).shares.table
			sums := mem.Make[float64](shares.Len())
			arrivals.open(t, func(v *view[float64, E]) { pull(sums, v.receivers, v.starts, v.senders, v.senderValues) })
			return rerank(shares, arrivals.routings.own(t).farDegrees, sums, (1-damping+damping*all.sunk)/n, damping)
		}).cached()
	}
	last := use(state)
	return withTables(g, define(g.ctx(), "graph.PageRank result", []rdd.Dependency{last, routings}, func(t *rdd.Task) *table[float64] {
		shares := last.own(t).shares.table
		ranks := mem.Make[float64](shares.Len())
		for i, degree := range routings.own(t).farDegrees {
			ranks[i] = shares.Value(uint32(i)) * float64(max(degree, 1))
		}
		return indexed.WithValues(shares, ranks)
	}))
}

func pull(sums []float64, receivers, starts, senders []uint32, shares []float64) {
	for row, vertex := range receivers {
		sum := 0.0
		for _, sender := range senders[starts[row]:starts[row+1]] {
			sum += shares[sender]
		}
		sums[vertex] = sum
	}
}

// rerank turns what each vertex has received into its shares, in place.
func rerank(old *table[float64], degrees []int64, sums []float64, base, damping float64) (r ranks) {
	for i, share := range old.Values() {
		rank, ways := base+float64(damping*sums[i]), float64(max(degrees[i], 1))
		sums[i], r.moved = rank/ways, r.moved+math.Abs(rank-float64(share*ways))
		if degrees[i] == 0 {
			r.sunk += rank
		}
	}
	r.shares = allOf(indexed.WithValues(old, sums))
	return r
}
