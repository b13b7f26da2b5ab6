package rdd

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/rddc/rddc/runtime/internal/keyed"
)

// A Partitioner says which partition holds each key. It must always give the same
// answers, and be safe for concurrent use. A transformation takes a deep copy of it, and
// two copies that are equal by reflect.DeepEqual are taken to agree.
type Partitioner[K any] interface {
	// Partitions returns a number from 1 to MaxPartitions.
	Partitions() int

	// Partition returns a number from 0 to Partitions()-1.
	Partition(key K) int
}

// MaxPartitions is the most partitions into which rows can be shuffled.
const MaxPartitions = 1 << 16

func checkPartitions(n int) error {
	if n < 1 || n > MaxPartitions {
		return fmt.Errorf("cannot shuffle into %d partitions; there must be from 1 to %d", n, MaxPartitions)
	}
	return nil
}

// HashPartitioner spreads keys over n partitions by a hash that is the same in every process.
func HashPartitioner[K comparable](n int) Partitioner[K] {
	hasher, _ := keyed.HasherFor[K]() // whatever shuffles by it reports a bad K
	return hashPartitioner[K]{n, hasher}
}

type hashPartitioner[K comparable] struct {
	n      int
	hasher *keyed.Hasher[K]
}

func (p hashPartitioner[K]) Partitions() int     { return p.n }
func (p hashPartitioner[K]) Partition(key K) int { return partitionOf(p.hasher.HashOne(key), p.n) }

// partitionOf divides hashes into n ranges. So with twice as many partitions, each is
// cut in two.
func partitionOf(hash uint64, n int) int { return int(hash >> 32 * uint64(n) >> 32) }

// RangePartitioner has one partition more than bounds. Partition 0 holds the keys below
// the lowest bound, and each bound begins the next.
func RangePartitioner[K cmp.Ordered](bounds ...K) Partitioner[K] {
	return rangePartitioner[K](slices.Compact(slices.Sorted(slices.Values(bounds))))
}

type rangePartitioner[K cmp.Ordered] []K

func (p rangePartitioner[K]) Partitions() int { return len(p) + 1 }

func (p rangePartitioner[K]) Partition(key K) int {
	i, found := slices.BinarySearch(p, key)
	if found {
		i++
	}
	return i
}

// ownCopy returns a partitioner that later changes to a user's p do not reach.
func ownCopy[K comparable](p Partitioner[K]) Partitioner[K] {
	if _, immutable := p.(hashPartitioner[K]); immutable {
		return p
	}
	return Capture(p)
}

// A placement is what is known of where a dataset's keys are.
type placement struct{ partitioner any }

// byHash is the placement of what was shuffled with no Partitioner. It is that of a
// HashPartitioner whose number of partitions is a power of two, chosen when the rows
// have been counted. Since such partitions nest, any two can be joined as they are.
var byHash = new(placement)

func placementOf[K any](p Partitioner[K]) *placement {
	if p == nil {
		return byHash
	}
	return &placement{p}
}

func (p *placement) same(q *placement) bool {
	return p == q || p != nil && q != nil && reflect.DeepEqual(p.partitioner, q.partitioner)
}

// PartitionerOf returns the Partitioner that was given for d's keys, or nil.
func PartitionerOf[K, V any](d Dataset[Pair[K, V]]) Partitioner[K] {
	return partitionerOf[K](d.node.placed())
}

func partitionerOf[K any](p *placement) Partitioner[K] {
	if p == nil {
		return nil
	}
	partitioner, _ := p.partitioner.(Partitioner[K])
	return partitioner
}
