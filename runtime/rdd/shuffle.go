package rdd

import (
	"fmt"
	"iter"
	"sync"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A block is rows in the order of their buckets. One task of a shuffle writes a list
// of them, and readers take their part of each where it lies.
type block struct {
	rows   *spill.Block
	starts []uint32 // of each bucket, and then the end
}

// Blocks of this many rows are scattered within the cache.
const blockRows, blockBytes = 1 << 16, 4 << 20

// A router appends the bucket of each row to targets.
type router[T any] func(rows []T, targets []uint16) []uint16

// A scatterer holds the rows of a block until it is known how many each bucket has.
type scatterer[T any] struct {
	rows    []T
	targets []uint16
	bytes   int
	spare   []T // of a block that has gone to a file
}

// scatter returns the writing side of a shuffle, whose partitions are []block.
func scatter[T any](parent *dag.RDD, buckets int, newRouter func(*Task) router[T]) *dag.RDD {
	scatterers := newPool(func() *scatterer[T] { return new(scatterer[T]) })
	return whole(over("shuffle "+parent.Name, parent), func(t *Task) []block {
		return scatterAll(t, scatterers, read[T](t, parent, t.partition), buckets, newRouter(t))
	})
}

func scatterAll[T any](t *Task, scatterers pool[*scatterer[T]], batches iter.Seq[[]T], buckets int, route router[T]) (blocks []block) {
	s := scatterers.get()
	for batch := range batches {
		if len(s.rows) > 0 && (len(s.rows)+len(batch) > max(blockRows, 16*buckets) || s.bytes > blockBytes) {
			blocks = append(blocks, s.flush(t, buckets))
		}
		s.rows, s.targets = append(mem.Grow(s.rows, len(batch)), batch...), route(batch, s.targets)
		s.bytes += wire.Size(wire.RowsOf(batch))
	}
	if len(s.rows) > 0 {
		blocks = append(blocks, s.flush(t, buckets))
	}
	scatterers.put(s)
	return blocks
}

func (s *scatterer[T]) flush(t *Task, buckets int) block {
	rows, starts := s.spare, make([]uint32, buckets+2)
	if cap(rows) < len(s.rows) {
		rows = mem.Make[T](len(s.rows))
	}
	rows = rows[:len(s.rows)]
	distribute(rows, s.rows, s.targets, starts)
	b := block{keep(t, rows, starts[:buckets+1]), starts}
	if s.rows, s.targets, s.bytes, s.spare = s.rows[:0], s.targets[:0], 0, nil; b.rows.Filed() {
		s.spare = rows
	}
	return b
}

// distribute is a stable counting sort. Starts must be zeros, two more than there are
// buckets. Bucket b is then to[starts[b]:starts[b+1]].
func distribute[T any, B uint16 | uint32, N uint32 | int](to, from []T, buckets []B, starts []N) {
	counts, next := starts[2:], starts[1:]
	for _, b := range buckets {
		counts[b]++
	}
	sum := N(0)
	for b, count := range counts {
		sum += count
		counts[b] = sum
	}
	from = from[:len(buckets)]
	for i, b := range buckets {
		at := next[b]
		to[at], next[b] = from[i], at+1
	}
}

// readBuckets returns a range of buckets, in the order of the tasks that wrote them.
func readBuckets[T any](t *Task, scattered *dag.RDD, from, to int) iter.Seq[[]T] {
	return lend(keptBuckets[T](t, scattered, from, to))
}

// keptBuckets is readBuckets for a reader that changes nothing.
func keptBuckets[T any](t *Task, scattered *dag.RDD, from, to int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		var in blockReader[T]
		for _, output := range t.attempt.Outputs(scattered) {
			for _, b := range output.([]block) {
				if !inBatches(t, in.read(b.rows, int(b.starts[from]), int(b.starts[to])), yield) {
					return
				}
			}
		}
	}
}

// routeByKey returns the routers of a partitioner.
func routeByKey[K comparable, V any](p Partitioner[K]) (func(*Task) router[Pair[K, V]], error) {
	n := p.Partitions()
	if err := checkPartitions(n); err != nil {
		return nil, err
	}
	if _, ok := p.(hashPartitioner[K]); ok {
		hasher, err := keyed.HasherFor[K]()
		return func(*Task) router[Pair[K, V]] {
			var hashes []uint64
			return func(rows []Pair[K, V], targets []uint16) []uint16 {
				hashes = hasher.Hash(keyed.ColumnOf[K](rows), hashes)
				for _, hash := range hashes {
					targets = append(targets, uint16(partitionOf(hash, n)))
				}
				return targets
			}
		}, err
	}
	return func(*Task) router[Pair[K, V]] {
		return func(rows []Pair[K, V], targets []uint16) []uint16 {
			for i := range rows {
				targets = append(targets, uint16(checkedPartition(p, n, rows[i].Key)))
			}
			return targets
		}
	}, nil
}

func checkedPartition[K any](p Partitioner[K], n int, key K) int {
	partition := p.Partition(key)
	if partition < 0 || partition >= n {
		dag.Abort(fmt.Errorf("%T puts the key %v in partition %d, but has %d partitions", p, key, partition, n))
	}
	return partition
}

// Repartition deals the rows out evenly to n partitions, by a shuffle.
func (d Dataset[T]) Repartition(n int) Dataset[T] {
	parent, err := d.RDD()
	if err == nil {
		err = checkPartitions(n)
	}
	if err != nil {
		return Failed[T](d.Ctx(), err)
	}
	scattered := scatter(parent, n, func(t *Task) router[T] {
		next := t.partition % n
		return func(rows []T, targets []uint16) []uint16 {
			for range rows {
				if targets, next = append(targets, uint16(next)), next+1; next == n {
					next = 0
				}
			}
			return targets
		}
	})
	r := &dag.RDD{Name: "Repartition", Wide: []*dag.RDD{scattered}, Partitions: exactly(n)}
	return FromRDD[T](d.Ctx(), streamed(r, func(t *Task, emit func([]T) bool) {
		readBuckets[T](t, scattered, t.partition, t.partition+1)(emit)
	}))
}

// A pool passes working memory from one task of an operator to the next. A task that
// fails does not put it back.
type pool[T any] struct{ free *sync.Pool }

func newPool[T any](make func() T) pool[T] {
	return pool[T]{&sync.Pool{New: func() any { return make() }}}
}

func (p pool[T]) get() T  { return p.free.Get().(T) }
func (p pool[T]) put(v T) { p.free.Put(v) }
