package rdd

import (
	"cmp"
	"iter"
	"math/bits"

	"github.com/rddc/rddc/runtime/dag"
)

// How a shuffle with no Partitioner is sized.
const (
	hashBuckets   = 1024    // what is written, and so the most partitions
	partitionRows = 1 << 15 // a table of this many stays in the cache
	smallestRows  = 256     // fewer are not worth a task

	// An input that is already in place sets the number of partitions, until another
	// would have this many times too few. Then its partitions are read in parts.
	oversize = 16
)

// A meeting is the RDD of an operator that needs all rows with the same key, from each
// of its inputs, in the same task.
type meeting struct {
	rdd        *dag.RDD
	placement  *placement
	err        error
	inputs     []func(*dag.Job) (partitions int, inPlace bool) // what would suit each
	partitions int

	// An operator that gives its rows to no function reads them as they are, and its own are shared.
	shares bool
}

func newMeeting(name string, p *placement) *meeting {
	m := &meeting{placement: p}
	m.rdd = &dag.RDD{Name: name, Partitions: m.plan}
	return m
}

func (m *meeting) plan(j *dag.Job) (int, error) {
	most, coarsest := 0, MaxPartitions
	for _, input := range m.inputs {
		n, inPlace := input(j)
		if most = max(most, n); inPlace {
			coarsest = min(coarsest, n)
		}
	}
	m.partitions = max(min(most, coarsest), most/oversize)
	return m.partitions, nil
}

// meetingPlace returns the placement at which two datasets meet with the fewest
// shuffles. A Partitioner that the user chose comes first.
func meetingPlace(a, b *placement) *placement {
	if a == nil || a == byHash {
		return cmp.Or(b, byHash)
	}
	return a
}

// A reader returns the rows of one input that belong to a task's partition.
type reader func(t *Task) batches

// bring adds an input to a meeting, shuffled unless it is in place.
func bring[K comparable, V any](m *meeting, d Dataset[Pair[K, V]]) func(*Task) iter.Seq[[]Pair[K, V]] {
	read := bringByKey[K](m, d.node)
	return func(t *Task) iter.Seq[[]Pair[K, V]] { return typed[Pair[K, V]](read(t)) }
}

func bringByKey[K comparable](m *meeting, n *node) reader {
	in, err := n.input()
	if m.err = cmp.Or(m.err, err); m.err != nil {
		return nil
	}
	if m.shares {
		in = in.asIs()
	}
	if m.placement.same(n.placement) {
		return m.bringInPlace(in, func(t *Task) router {
			newRouter, _ := routeByKey(HashPartitioner[K](m.partitions)) // it put these rows in place
			return newRouter(t)
		})
	}
	p := partitionerOf[K](m.placement)
	if p == nil {
		p = HashPartitioner[K](hashBuckets)
	}
	newRouter, err := routeByKey(p)
	if m.err = err; err != nil {
		return nil
	}
	return m.bringShuffled(in.scatter(p.Partitions(), newRouter), p.Partitions())
}

func (m *meeting) bringShuffled(scattered *dag.RDD, buckets int) reader {
	m.rdd.Wide = append(m.rdd.Wide, scattered)
	m.inputs = append(m.inputs, func(j *dag.Job) (int, bool) {
		if m.placement != byHash {
			return buckets, false
		}
		rows := 0
		for _, output := range j.Outputs(scattered) {
			for _, b := range output.([]block) {
				rows += b.rows.Len()
			}
		}
		n := max(1, min(rows/smallestRows, fewPartitions), min((rows+partitionRows-1)/partitionRows, hashBuckets))
		return 1 << bits.Len(uint(n-1)), false
	})
	return func(t *Task) batches {
		width := buckets / m.partitions
		rows := keptBuckets(t, scattered, t.partition*width, (t.partition+1)*width)
		if m.shares {
			return rows
		}
		return lend(rows)
	}
}

// bringInPlace uses the router only if the meeting has more partitions than the input.
func (m *meeting) bringInPlace(in input, newRouter func(*Task) router) reader {
	var has int
	m.rdd.Narrow = append(m.rdd.Narrow, in.rdd)
	m.inputs = append(m.inputs, func(j *dag.Job) (int, bool) {
		has = j.Partitions(in.rdd)
		return has, true
	})
	return func(t *Task) batches {
		first := t.partition * has / m.partitions
		if has >= m.partitions {
			return in.readRun(t, first, first+has/m.partitions)
		}
		return func(yield emitter) {
			route, own := newRouter(t), picker{kind: in.kind}
			var targets []uint16
			for batch := range in.read(t, first) {
				targets = route(batch, targets[:0])
				if !inBatches(t, own.where(batch, func(row int) bool { return int(targets[row]) == t.partition }), yield) {
					return
				}
			}
		}
	}
}

// conclude returns the dataset of a meeting, whose rows must keep their keys.
func conclude[T any](c *Ctx, m *meeting, compute func(t *Task, emit func([]T) bool)) Dataset[T] {
	return Dataset[T]{m.conclude(c, kindOf[T]{}, func(t *Task, emit emitter) { compute(t, emitting[T](emit)) })}
}

func (m *meeting) conclude(c *Ctx, k kind, compute func(*Task, emitter)) *node {
	if m.err != nil {
		return failed(c, m.err)
	}
	n := newNode(c, k, streamed(k, m.rdd, compute), m.placement)
	if m.shares {
		return n.sharing()
	}
	return n
}

// PartitionBy moves each row to the partition that p gives for its key, unless d is so
// partitioned already. With a nil p it goes by hash, into as many partitions as suit the
// number of rows. Rows with the same key keep their order.
func PartitionBy[K comparable, V any](d Dataset[Pair[K, V]], p Partitioner[K]) Dataset[Pair[K, V]] {
	return Dataset[Pair[K, V]]{partitionBy(d.node, kindOf[Pair[K, V]]{}, p)}
}

func partitionBy[K comparable](n *node, k kind, p Partitioner[K]) *node {
	m := newMeeting("PartitionBy", placementOf(ownCopy(p)))
	if m.placement.same(n.placed()) {
		return n
	}
	m.shares = true
	rows := bringByKey[K](m, n)
	return m.conclude(n.ctx(), k, func(t *Task, emit emitter) { rows(t)(emit) })
}
