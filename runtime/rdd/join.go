package rdd

import (
	"slices"

	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// Joined is the two sides of a join's row.
type Joined[V, W any] struct {
	Left  V
	Right W
}

// Join returns each pair of a left and a right row that have the same key. If a side
// is partitioned by key it stays where it is, and the result is partitioned like it.
// A partition of the right side is held in memory while the left streams past.
func Join[K comparable, V, W any](left Dataset[Pair[K, V]], right Dataset[Pair[K, W]]) Dataset[Pair[K, Joined[V, W]]] {
	return join("Join", left, right, outer{}, func(j *Joined[V, W], v *V, w *W) { j.Left, j.Right = *v, *w })
}

// LeftJoin is [Join] with also the left rows that match none.
func LeftJoin[K comparable, V, W any](left Dataset[Pair[K, V]], right Dataset[Pair[K, W]]) Dataset[Pair[K, Joined[V, Null[W]]]] {
	return join("LeftJoin", left, right, outer{left: true}, func(j *Joined[V, Null[W]], v *V, w *W) {
		j.Left = *v
		setNull(&j.Right, w)
	})
}

// RightJoin is [Join] with also the right rows that match none.
func RightJoin[K comparable, V, W any](left Dataset[Pair[K, V]], right Dataset[Pair[K, W]]) Dataset[Pair[K, Joined[Null[V], W]]] {
	return join("RightJoin", left, right, outer{right: true}, func(j *Joined[Null[V], W], v *V, w *W) {
		setNull(&j.Left, v)
		j.Right = *w
	})
}

// FullJoin is [Join] with also the rows of either side that match none.
func FullJoin[K comparable, V, W any](left Dataset[Pair[K, V]], right Dataset[Pair[K, W]]) Dataset[Pair[K, Joined[Null[V], Null[W]]]] {
	return join("FullJoin", left, right, outer{true, true}, func(j *Joined[Null[V], Null[W]], v *V, w *W) {
		setNull(&j.Left, v)
		setNull(&j.Right, w)
	})
}

func setNull[T any](n *Null[T], v *T) {
	if v == nil {
		*n = Null[T]{}
	} else {
		n.V, n.Valid = *v, true
	}
}

// outer says of which sides the rows that match none are wanted.
type outer struct{ left, right bool }

// join has put write each result where it lies. A side that is missing is nil.
func join[K comparable, V, W, R any](name string, left Dataset[Pair[K, V]], right Dataset[Pair[K, W]], keeps outer, put func(*R, *V, *W)) Dataset[Pair[K, R]] {
	m := groupingMeeting[K](name, meetingPlace(left.node.placed(), right.node.placed()))
	m.shares = true // either side may be in many rows
	lefts, rights := bring(m, left), bring(m, right)
	return conclude(left.Ctx(), m, func(t *Task, emit func([]Pair[K, R]) bool) {
		withGrouping(false, func(g *grouping[K, struct{}, W]) {
			fill(&g.right, g.table, rights(t))
			keys := g.table.Keys()
			g.right.sort(len(keys), g.right.sorted)
			j := joiner[K, V, W, R]{put: put, keepsLeft: keeps.left, right: &g.right, out: batcher[Pair[K, R]]{emit: emit}}
			if keeps.right {
				j.matched = make([]bool, len(keys))
			}
			mem.PoolFor[[]Pair[K, R]](nil).With(func(rows *[]Pair[K, R]) {
				j.out.rows = *rows
				for batch := range lefts(t) {
					if !j.probe(batch, g.table.Find(keyed.ColumnOf[K](batch))) {
						break
					}
				}
				j.finish(keys)
				*rows = j.out.rows
			})
		})
	})
}

// A joiner is one task of a join, once its right side has been listed by key.
type joiner[K, V, W, R any] struct {
	put       func(*R, *V, *W)
	keepsLeft bool
	right     *lists[W]
	matched   []bool // by key, if the others are wanted
	out       batcher[Pair[K, R]]
}

// probe reports whether more rows are wanted.
func (j *joiner[K, V, W, R]) probe(batch []Pair[K, V], numbers []uint32) bool {
	for i, number := range numbers {
		row := &batch[i]
		if number == keyed.Missing {
			if j.keepsLeft && !j.add(&row.Key, &row.Value, nil) {
				return false
			}
			continue
		}
		if j.matched != nil {
			j.matched[number] = true
		}
		for at := j.right.starts[number]; at < j.right.starts[number+1]; at++ {
			if !j.add(&row.Key, &row.Value, &j.right.sorted[at]) {
				return false
			}
		}
	}
	return true
}

func (j *joiner[K, V, W, R]) add(key *K, v *V, w *W) bool {
	n := len(j.out.rows)
	j.out.rows = slices.Grow(j.out.rows, 1)[:n+1]
	j.out.rows[n].Key = *key
	j.put(&j.out.rows[n].Value, v, w)
	return n+1 < batchRows || j.out.flush()
}

func (j *joiner[K, V, W, R]) finish(keys []K) {
	for number := 0; number < len(j.matched) && !j.out.stopped; number++ {
		for at := j.right.starts[number]; !j.matched[number] && at < j.right.starts[number+1]; at++ {
			j.add(&keys[number], nil, &j.right.sorted[at])
		}
	}
	j.out.flush()
}
