package rdd

import (
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/keyed"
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
	return join("Join", left, right, joinRows[V, W, Joined[V, W]]{
		both: func(v V, w W) Joined[V, W] { return Joined[V, W]{v, w} },
	})
}

// LeftJoin is [Join] with also the left rows that match none.
func LeftJoin[K comparable, V, W any](left Dataset[Pair[K, V]], right Dataset[Pair[K, W]]) Dataset[Pair[K, Joined[V, Null[W]]]] {
	return join("LeftJoin", left, right, joinRows[V, W, Joined[V, Null[W]]]{
		both:     func(v V, w W) Joined[V, Null[W]] { return Joined[V, Null[W]]{v, Some(w)} },
		leftOnly: func(v V) Joined[V, Null[W]] { return Joined[V, Null[W]]{Left: v} },
	})
}

// RightJoin is [Join] with also the right rows that match none.
func RightJoin[K comparable, V, W any](left Dataset[Pair[K, V]], right Dataset[Pair[K, W]]) Dataset[Pair[K, Joined[Null[V], W]]] {
	return join("RightJoin", left, right, joinRows[V, W, Joined[Null[V], W]]{
		both:      func(v V, w W) Joined[Null[V], W] { return Joined[Null[V], W]{Some(v), w} },
		rightOnly: func(w W) Joined[Null[V], W] { return Joined[Null[V], W]{Right: w} },
	})
}

// FullJoin is [Join] with also the rows of either side that match none.
func FullJoin[K comparable, V, W any](left Dataset[Pair[K, V]], right Dataset[Pair[K, W]]) Dataset[Pair[K, Joined[Null[V], Null[W]]]] {
	return join("FullJoin", left, right, joinRows[V, W, Joined[Null[V], Null[W]]]{
		both:      func(v V, w W) Joined[Null[V], Null[W]] { return Joined[Null[V], Null[W]]{Some(v), Some(w)} },
		leftOnly:  func(v V) Joined[Null[V], Null[W]] { return Joined[Null[V], Null[W]]{Left: Some(v)} },
		rightOnly: func(w W) Joined[Null[V], Null[W]] { return Joined[Null[V], Null[W]]{Right: Some(w)} },
	})
}

// joinRows makes the results of one kind of join. It drops a side that has no function.
type joinRows[V, W, R any] struct {
	both      func(V, W) R
	leftOnly  func(V) R
	rightOnly func(W) R
}

func join[K comparable, V, W, R any](name string, left Dataset[Pair[K, V]], right Dataset[Pair[K, W]], rows joinRows[V, W, R]) Dataset[Pair[K, R]] {
	m := newMeeting(name, meetingPlace(left.node.placed(), right.node.placed()))
	lefts, rights, workspaces := bring(m, left), bring(m, right), newGroupings[K, struct{}, W](m)
	return conclude(left.Ctx(), m, func(t *Task, emit func([]Pair[K, R]) bool) {
		g := workspaces.get()
		g.table.Reset(false)
		fill(&g.right, g.table, rights(t))
		keys := g.table.Keys()
		g.right.sort(len(keys), g.right.sorted)
		j := joiner[K, V, W, R]{joinRows: rows, right: &g.right, out: batcher[Pair[K, R]]{emit: emit}, copier: deepcopy.For[R]()}
		if rows.rightOnly != nil {
			j.matched = make([]bool, len(keys))
		}
		for batch := range lefts(t) {
			if !j.probe(batch, g.table.Find(keyed.ColumnOf[K](batch))) {
				break
			}
		}
		j.finish(keys)
		workspaces.put(g)
	})
}

// A joiner is one task of a join, once its right side has been listed by key.
type joiner[K, V, W, R any] struct {
	joinRows[V, W, R]
	right   *lists[W]
	matched []bool // by key, if the others are wanted
	out     batcher[Pair[K, R]]
	copier  *deepcopy.Copier[R]
}

// probe reports whether more rows are wanted.
func (j *joiner[K, V, W, R]) probe(batch []Pair[K, V], numbers []uint32) bool {
	for i, number := range numbers {
		row := &batch[i]
		if number == keyed.Missing {
			if j.leftOnly != nil && !j.out.add(KV(row.Key, j.leftOnly(row.Value))) {
				return false
			}
			continue
		}
		if j.matched != nil {
			j.matched[number] = true
		}
		for _, w := range j.right.sorted[j.right.starts[number]:j.right.starts[number+1]] {
			j.out.rows = append(j.out.rows, Pair[K, R]{row.Key, j.both(row.Value, w)})
			n := len(j.out.rows)
			j.copier.Detach(&j.out.rows[n-1].Value) // either side may be in other rows too
			if n == batchRows && !j.out.flush() {
				return false
			}
		}
	}
	return true
}

func (j *joiner[K, V, W, R]) finish(keys []K) {
	for number := 0; number < len(j.matched) && !j.out.stopped; number++ {
		if !j.matched[number] {
			for _, w := range j.right.of(number) {
				j.out.add(KV(keys[number], j.rightOnly(w)))
			}
		}
	}
	j.out.flush()
}
