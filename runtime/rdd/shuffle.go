package rdd

import (
	"cmp"
	"fmt"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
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
type router func(rows wire.Rows, targets []uint16) []uint16

// A scatterer holds the rows of a block until it is known how many each bucket has.
type scatterer struct {
	kind    kind
	rows    buffer
	targets []uint16
	bytes   int
	spare   buffer // of a block that has gone to a file
	order   []uint32
}

// scatter returns the writing side of a shuffle, whose partitions are []block.
func (in input) scatter(buckets int, newRouter func(*Task) router) *dag.RDD {
	return whole(over("shuffle "+in.rdd.Name, in.rdd), func(t *Task) any {
		return scatterAll(t, in.kind, in.asIs().read(t, t.partition), buckets, newRouter(t))
	})
}

func scatterAll(t *Task, k kind, in batches, buckets int, route router) (blocks []block) {
	mem.PoolFor[scatterer](k).With(func(s *scatterer) {
		s.kind = k
		for batch := range in {
			if s.rows.Len > 0 && (s.rows.Len+batch.Len > max(blockRows, 16*buckets) || s.bytes > blockBytes) {
				blocks = append(blocks, s.flush(t, buckets))
			}
			s.rows.add(batch)
			s.targets, s.bytes = route(batch, s.targets), s.bytes+wire.Size(batch)
		}
		if s.rows.Len > 0 {
			blocks = append(blocks, s.flush(t, buckets))
		}
	})
	return blocks
}

func (s *scatterer) flush(t *Task, buckets int) block {
	b, space := block{starts: make([]uint32, buckets+2)}, spill.In(t.ctx)
	next, starts := ranksort.Count(b.starts, s.targets), b.starts[:buckets+1]
	if room := space.RoomFor(s.rows.Rows); room != nil {
		s.order = mem.Sized(s.order, s.rows.Len)
		for row, bucket := range s.targets {
			s.order[next[bucket]] = uint32(row)
			next[bucket]++
		}
		b.rows = room.Keep(s.order, starts)
	} else {
		rows := s.spare
		if rows.room < s.rows.Len {
			rows = newBuffer(s.rows.Rows, s.rows.Len)
		}
		rows.Len = s.rows.Len
		s.kind.place(rows.Rows, s.rows.Rows, s.targets, next)
		if b.rows, s.spare = space.Keep(rows.Rows, rows.room, starts), (buffer{}); b.rows.Filed() {
			s.spare = rows
		}
	}
	s.rows.Len, s.targets, s.bytes = 0, s.targets[:0], 0
	return b
}

// place is the second half of [ranksort.Count].
func place[T any, B uint16 | uint32, N uint32 | int](to, from []T, buckets []B, next []N) {
	from = from[:len(buckets)]
	for i, b := range buckets {
		at := next[b]
		to[at], next[b] = from[i], at+1
	}
}

// keptBuckets returns a range of buckets, in the order of the tasks that wrote them.
func keptBuckets(t *Task, scattered *dag.RDD, from, to int) batches {
	return func(yield emitter) {
		var in blockReader
		for _, output := range t.attempt.Outputs(scattered) {
			blocks, step := output.([]block), to-from
			if len(blocks) > 1 && wire.SizeVaries(blocks[0].rows.Like().Shape) {
				step = 1 // or else the order of the rows would show where the blocks end
			}
			for bucket := from; bucket < to; bucket += step {
				for _, b := range blocks {
					if !inBatches(t, in.read(b.rows, int(b.starts[bucket]), int(b.starts[bucket+step])), yield) {
						return
					}
				}
			}
		}
	}
}

// routeByKey returns the routers of a partitioner, for rows that begin with their key.
func routeByKey[K comparable](p Partitioner[K]) (func(*Task) router, error) {
	n := p.Partitions()
	if err := checkPartitions(n); err != nil {
		return nil, err
	}
	if _, ok := p.(hashPartitioner[K]); ok {
		hasher, err := keyed.HasherFor[K]()
		return func(*Task) router {
			var hashes []uint64
			return func(rows wire.Rows, targets []uint16) []uint16 {
				hashes = hasher.Hash(keyed.ColumnIn[K](rows), hashes)
				for _, hash := range hashes {
					targets = append(targets, uint16(partitionOf(hash, n)))
				}
				return targets
			}
		}, err
	}
	return func(*Task) router {
		return func(rows wire.Rows, targets []uint16) []uint16 {
			for i := range rows.Len {
				targets = append(targets, uint16(checkedPartition(p, n, *(*K)(rowAt(rows, i)))))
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
func (d Dataset[T]) Repartition(n int) Dataset[T] { return Dataset[T]{d.node.repartition(n)} }

func (n *node) repartition(partitions int) *node {
	in, err := n.input()
	if err = cmp.Or(err, checkPartitions(partitions)); err != nil {
		return failed(n.ctx(), err)
	}
	scattered := in.scatter(partitions, func(t *Task) router {
		next := t.partition % partitions
		return func(rows wire.Rows, targets []uint16) []uint16 {
			for range rows.Len {
				if targets, next = append(targets, uint16(next)), next+1; next == partitions {
					next = 0
				}
			}
			return targets
		}
	})
	r := &dag.RDD{Name: "Repartition", Wide: []*dag.RDD{scattered}, Partitions: exactly(partitions)}
	return newNode(n.c, in.kind, streamed(in.kind, r, func(t *Task, emit emitter) {
		keptBuckets(t, scattered, t.partition, t.partition+1)(emit)
	}), nil).sharing()
}
