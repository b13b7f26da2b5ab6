package rdd

import (
	"iter"

	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
)

// GroupByKey returns each key with its values, in order. Every value is shuffled,
// unless d is partitioned by key, so prefer ReduceByKey where it will do.
func GroupByKey[K comparable, V any](d Dataset[Pair[K, V]]) Dataset[Pair[K, []V]] {
	m := groupingMeeting[K]("GroupByKey", meetingPlace(d.node.placed(), nil))
	rows := bring(m, d)
	return conclude(d.Ctx(), m, func(t *Task, emit func([]Pair[K, []V]) bool) {
		withGrouping(true, func(g *grouping[K, V, struct{}]) {
			fill(&g.left, g.table, rows(t))
			g.left.sort(len(g.table.Keys()), nil)
			out := batcher[Pair[K, []V]]{emit: emit}
			for i, key := range g.table.Keys() {
				if !out.add(KV(key, g.left.of(i))) {
					break
				}
			}
			out.flush()
		})
	})
}

// CoGroup returns each key of either dataset with its values in both, in order.
func CoGroup[K comparable, V, W any](left Dataset[Pair[K, V]], right Dataset[Pair[K, W]]) Dataset[Pair[K, Joined[[]V, []W]]] {
	m := groupingMeeting[K]("CoGroup", meetingPlace(left.node.placed(), right.node.placed()))
	lefts, rights := bring(m, left), bring(m, right)
	return conclude(left.Ctx(), m, func(t *Task, emit func([]Pair[K, Joined[[]V, []W]]) bool) {
		withGrouping(true, func(g *grouping[K, V, W]) {
			fill(&g.left, g.table, lefts(t))
			fill(&g.right, g.table, rights(t))
			g.left.sort(len(g.table.Keys()), nil)
			g.right.sort(len(g.table.Keys()), nil)
			out := batcher[Pair[K, Joined[[]V, []W]]]{emit: emit}
			for i, key := range g.table.Keys() {
				if !out.add(KV(key, Joined[[]V, []W]{g.left.of(i), g.right.of(i)})) {
					break
				}
			}
			out.flush()
		})
	})
}

// A grouping is the working memory in which one task lists values by key.
type grouping[K comparable, V, W any] struct {
	table keyed.Table[K]
	left  lists[V]
	right lists[W]
}

// groupingMeeting is a meeting that fails unless K can be hashed, whatever places its keys.
func groupingMeeting[K comparable](name string, p *placement) *meeting {
	m := newMeeting(name, p)
	_, m.err = keyed.HasherFor[K]()
	return m
}

// withGrouping lends an empty grouping. If its keys and lists are to be given away, it copies
// the keys, and is not one whose lists another task would overwrite.
func withGrouping[K comparable, V, W any](givesAway bool, f func(*grouping[K, V, W])) {
	mem.PoolFor[grouping[K, V, W]](givesAway).With(func(g *grouping[K, V, W]) {
		if g.table == nil {
			hasher, _ := keyed.HasherFor[K]()
			g.table = hasher.NewTable()
		}
		g.table.Reset(givesAway)
		f(g)
	})
}

// lists are the values of each key, all in one array.
type lists[V any] struct {
	numbers []uint32 // of each value's key
	values  []V      // as they came
	sorted  []V
	starts  []int // in sorted, of each key
}

func fill[K comparable, V any](l *lists[V], table keyed.Table[K], in iter.Seq[[]Pair[K, V]]) {
	numbers, values := l.numbers[:0], l.values[:0]
	for batch := range in {
		numbers = append(mem.Grow(numbers, len(batch)), table.Insert(keyed.ColumnOf[K](batch))...)
		values = mem.Grow(values, len(batch))[:len(numbers)]
		added := values[len(values)-len(batch):]
		for i := range added {
			added[i] = batch[i].Value
		}
	}
	l.numbers, l.values = numbers, values
}

// sort makes the lists, in spare if that has room.
func (l *lists[V]) sort(keys int, spare []V) {
	l.sorted = mem.Sized(spare, len(l.values))
	l.starts = mem.Sized(l.starts, keys+2)
	clear(l.starts)
	place(l.sorted, l.values, l.numbers, ranksort.Count(l.starts, l.numbers))
}

// of returns one key's list. Appending to it does not touch the next.
func (l *lists[V]) of(number int) []V {
	from, to := l.starts[number], l.starts[number+1]
	if from == to {
		return nil
	}
	return l.sorted[from:to:to]
}

// Lookup returns the values of one key, in order. If d is partitioned by key, it
// computes only the partition that has it.
func Lookup[K comparable, V any](d Dataset[Pair[K, V]], key K) ([]V, error) {
	hasher, err := keyed.HasherFor[K]()
	if err != nil {
		return nil, err
	}
	if d.node.placed() != nil {
		d = partitionWith(d, hasher, key)
	}
	return MapBatches(Borrow(d), "Lookup", false, func(*Task) func([]Pair[K, V], []V) []V {
		return func(in []Pair[K, V], out []V) []V {
			for i := range in {
				if hasher.Equal(&in[i].Key, &key) {
					out = append(out, in[i].Value)
				}
			}
			return out
		}
	}).Collect()
}

// partitionWith returns the one partition of a placed dataset that may have the key.
func partitionWith[K comparable, V any](d Dataset[Pair[K, V]], hasher *keyed.Hasher[K], key K) Dataset[Pair[K, V]] {
	p, in := PartitionerOf(d), Narrow(d)
	return Define(d.Ctx(), Definition[Pair[K, V]]{
		Name:         "Lookup",
		Partitions:   func() (int, error) { return 1, nil },
		Dependencies: []Dependency{in},
		Compute: func(t *Task, emit func([]Pair[K, V]) bool) error {
			partition := partitionOf(hasher.HashOne(key), in.Partitions())
			if p != nil {
				partition = checkedPartition(p, in.Partitions(), key)
			}
			in.Batches(t, partition)(emit)
			return nil
		},
	})
}
