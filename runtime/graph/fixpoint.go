package graph

import (
	"errors"
	"fmt"

	"github.com/rddc/rddc/runtime/rdd"
)

// ErrUnsettled is wrapped by the error of a [Fixpoint] or [PageRank] that has run out of rounds.
var ErrUnsettled = errors.New("the loop has not settled")

// A Round is one turn of a [Fixpoint].
type Round struct {
	Number int // from 1

	// The cached forms of the invariants that this round, and the one before, have asked for.
	kept, earlier map[invariant]interface{ Uncache() }
}

type invariant struct {
	dataset any
	byKey   bool
}

// Fixpoint applies step to a dataset until settled says that a round has changed it too
// little, and returns the last result. Only the latest results stay cached. After the
// given number of rounds it returns the last result together with [ErrUnsettled].
func Fixpoint[T any](
	start rdd.Dataset[T], rounds int,
	step func(r *Round, current rdd.Dataset[T]) rdd.Dataset[T],
	settled func(before, after rdd.Dataset[T]) (bool, error),
) (rdd.Dataset[T], error) {
	r, current := new(Round), ownCache(start)
	defer func() { r.next(); r.next() }()
	for r.Number < rounds {
		r.next()
		after := ownCache(step(r, current))
		_, err := after.Count() // settled may read only a part of it
		done := false
		if err == nil {
			done, err = settled(current, after)
		}
		if current.Uncache(); done || err != nil {
			return after, err
		}
		current = after
	}
	return current, fmt.Errorf("%w after %d rounds", ErrUnsettled, rounds)
}

// next starts a round, and frees the invariants that the last one did not ask for.
func (r *Round) next() {
	for key, d := range r.earlier {
		if r.kept[key] == nil {
			d.Uncache()
		}
	}
	r.Number, r.earlier, r.kept = r.Number+1, r.kept, map[invariant]interface{ Uncache() }{}
}

// Invariant returns a dataset from outside the loop, computed once for all rounds.
func Invariant[T any](r *Round, d rdd.Dataset[T]) rdd.Dataset[T] {
	return keep(r, invariant{d, false}, func() rdd.Dataset[T] { return d })
}

// InvariantByKey is [Invariant] for one side of a join. It is also shuffled only once,
// and each round's rows come to it.
func InvariantByKey[K comparable, V any](r *Round, d rdd.Dataset[rdd.Pair[K, V]]) rdd.Dataset[rdd.Pair[K, V]] {
	return keep(r, invariant{d, true}, func() rdd.Dataset[rdd.Pair[K, V]] { return rdd.PartitionBy(d, rdd.PartitionerOf(d)) })
}

func keep[T any](r *Round, key invariant, prepare func() rdd.Dataset[T]) rdd.Dataset[T] {
	if r.kept[key] == nil {
		r.kept[key] = r.earlier[key]
	}
	if r.kept[key] == nil {
		r.kept[key] = ownCache(prepare())
	}
	return r.kept[key].(rdd.Dataset[T])
}

// ownCache returns a cache of d that can be freed without touching the caller's own.
func ownCache[T any](d rdd.Dataset[T]) rdd.Dataset[T] {
	return rdd.MapBatches(d, "graph.Fixpoint", true, func(*rdd.Task) func(in, out []T) []T {
		return func(in, out []T) []T { return append(out, in...) }
	}).Cache()
}

// Unchanged reports whether two datasets have the same rows, equally often and in any order.
func Unchanged[T comparable](before, after rdd.Dataset[T]) (bool, error) {
	signed := func(d rdd.Dataset[T], sign int64) rdd.Dataset[rdd.Pair[T, int64]] {
		return rdd.Map(d, func(row T) rdd.Pair[T, int64] { return rdd.KV(row, sign) })
	}
	balances := rdd.ReduceByKey(signed(before, -1).Union(signed(after, 1)), func(a, b int64) int64 { return a + b })
	differing, err := rdd.Filter(balances, func(b rdd.Pair[T, int64]) bool { return b.Value != 0 }).Take(1)
	return len(differing) == 0 && err == nil, err
}
