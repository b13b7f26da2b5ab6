package rdd

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// How a source in memory is divided. Even a few rows are spread out, since each may
// stand for much work.
const (
	sourceRows          = 1 << 18
	fewPartitions       = 16
	maxSourcePartitions = 4096
)

func sourcePartitions(rows uint64) int {
	return int(max(1, min(rows, fewPartitions), min(rows/sourceRows, maxSourcePartitions)))
}

// share returns the bounds of the i-th of n nearly equal parts of a total.
func share(total uint64, i, n int) (from, to uint64) {
	bound := func(i int) uint64 {
		hi, lo := bits.Mul64(total, uint64(i))
		quotient, _ := bits.Div64(hi, lo, uint64(n))
		return quotient
	}
	return bound(i), bound(i + 1)
}

// Parallelize returns a dataset of a deep copy of rows.
func Parallelize[T any](c *Ctx, rows []T) Dataset[T] {
	return Dataset[T]{parallelize(c, kindOf[T]{}, deepCopy(wire.RowsOf(rows)))}
}

func parallelize(c *Ctx, k kind, rows wire.Rows) *node {
	n := sourcePartitions(uint64(rows.Len))
	return newNode(c, k, whole(&dag.RDD{Name: "Parallelize", Partitions: exactly(n)}, func(t *Task) any {
		from, to := share(uint64(rows.Len), t.partition, n)
		return k.typed(lend(slices.Values([]wire.Rows{rows.Cut(int(from), int(to))})))
	}), nil)
}

// Range returns the integers from lo up to, but not including, hi.
func Range(c *Ctx, lo, hi int64) Dataset[int64] {
	total := uint64(max(lo, hi) - lo)
	n := sourcePartitions(total)
	return FromRDD[int64](c, streamed(kindOf[int64]{}, &dag.RDD{Name: "Range", Partitions: exactly(n)}, func(t *Task, emit emitter) {
		from, to := share(total, t.partition, n)
		batch := make([]int64, min(to-from, batchRows))
		rows := wire.RowsOf(batch)
		for ; from < to; from += uint64(len(batch)) {
			batch = batch[:min(to-from, batchRows)]
			rows.Len = len(batch)
			if kernel.Widen(batch, offsets()[:len(batch)], lo+int64(from)); !emit(rows) {
				return
			}
		}
	}))
}

// offsets are the numbers below batchRows. Range is often all that stands before a user's
// loop, so it adds its base to these with vectors.
var offsets = sync.OnceValue(func() (numbers []uint32) {
	for i := range uint32(batchRows) {
		numbers = append(numbers, i)
	}
	return numbers
})
