package rdd

import (
	"cmp"
	"iter"
	"math/bits"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/keyed"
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
type reader[T any] func(t *Task) iter.Seq[[]T]

// bring adds an input to a meeting, shuffled unless it is in place.
func bring[K comparable, V any](m *meeting, d Dataset[Pair[K, V]]) reader[Pair[K, V]] {
	parent, err := d.RDD()
	if m.err = cmp.Or(m.err, err); m.err != nil {
		return nil
	}
	if m.placement.same(d.placement()) {
		return bringInPlace[K, V](m, parent)
	}
	p := partitionerOf[K](m.placement)
	if p == nil {
		p = HashPartitioner[K](hashBuckets)
	}
	newRouter, err := routeByKey[K, V](p)
	if m.err = err; err != nil {
		return nil
	}
	buckets := p.Partitions()
	scattered := scatter(parent, buckets, newRouter)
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
	return func(t *Task) iter.Seq[[]Pair[K, V]] {
		width := buckets / m.partitions
		return readBuckets[Pair[K, V]](t, scattered, t.partition*width, (t.partition+1)*width)
	}
}

func bringInPlace[K comparable, V any](m *meeting, parent *dag.RDD) reader[Pair[K, V]] {
	var has int
	m.rdd.Narrow = append(m.rdd.Narrow, parent)
	m.inputs = append(m.inputs, func(j *dag.Job) (int, bool) {
		has = j.Partitions(parent)
		return has, true
	})
	return func(t *Task) iter.Seq[[]Pair[K, V]] {
		first := t.partition * has / m.partitions
		if has >= m.partitions {
			return readRun[Pair[K, V]](t, parent, first, first+has/m.partitions)
		}
		return func(yield func([]Pair[K, V]) bool) {
			hasher, _ := keyed.HasherFor[K]() // it put these rows in place
			var hashes []uint64
			var own []Pair[K, V]
			for batch := range read[Pair[K, V]](t, parent, first) {
				hashes, own = hasher.Hash(keyed.ColumnOf[K](batch), hashes), own[:0]
				for i, hash := range hashes {
					if partitionOf(hash, m.partitions) == t.partition {
						own = append(own, batch[i])
					}
				}
				if !inBatches(t, own, yield) {
					return
				}
			}
		}
	}
}

// conclude returns the dataset of a meeting, whose rows must keep their keys.
func conclude[T any](c *Ctx, m *meeting, compute func(t *Task, emit func([]T) bool)) Dataset[T] {
	if m.err != nil {
		return Failed[T](c, m.err)
	}
	return newDataset[T](c, streamed(m.rdd, compute), m.placement)
}

// PartitionBy moves each row to the partition that p gives for its key, unless d is so
// partitioned already. With a nil p it goes by hash, into as many partitions as suit the
// number of rows. Rows with the same key keep their order.
func PartitionBy[K comparable, V any](d Dataset[Pair[K, V]], p Partitioner[K]) Dataset[Pair[K, V]] {
	m := newMeeting("PartitionBy", placementOf(ownCopy(p)))
	if m.placement.same(d.placement()) {
		return d
	}
	rows := bring(m, d)
	return conclude(d.Ctx(), m, func(t *Task, emit func([]Pair[K, V]) bool) { rows(t)(emit) })
}
