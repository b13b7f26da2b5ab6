package rdd

import (
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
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
		return k.typed(slices.Values([]wire.Rows{rows.Cut(int(from), int(to))}))
	}), nil).sharing()
}

// Range returns the integers from lo up to, but not including, hi.
func Range(c *Ctx, lo, hi int64) Dataset[int64] {
	return Dataset[int64]{counting(c, kindOf[int64]{}, lo, hi, func() func(Span) wire.Rows {
		var batch []int64
		return func(s Span) wire.Rows {
			batch = mem.Sized(batch, int(s.To-s.From))
			for i := range batch {
				batch[i] = s.From + int64(i)
			}
			return wire.RowsOf(batch)
		}
	})}
}

// A Span is the integers from From up to, but not including, To.
type Span struct{ From, To int64 }

// Spans is for generated code, whose loop counts by itself. It is [Range] with one row for each batch.
func Spans(c *Ctx, lo, hi int64) Dataset[Span] {
	return Dataset[Span]{counting(c, kindOf[Span]{}, lo, hi, func() func(Span) wire.Rows {
		batch := wire.RowsOf(make([]Span, 1))
		return func(s Span) wire.Rows {
			wire.Slice[Span](batch)[0] = s
			return batch
		}
	})}
}

// counting cuts some integers into partitions, and those into spans of a batch.
func counting(c *Ctx, k kind, lo, hi int64, newBatcher func() func(Span) wire.Rows) *node {
	total := uint64(max(lo, hi) - lo)
	n := sourcePartitions(total)
	return newNode(c, k, streamed(k, &dag.RDD{Name: "Range", Partitions: exactly(n)}, func(t *Task, emit emitter) {
		batchOf := newBatcher()
		for from, to := share(total, t.partition, n); from < to; {
			end := from + min(to-from, batchRows)
			if !emit(batchOf(Span{lo + int64(from), lo + int64(end)})) {
				return
			}
			from = end
		}
	}), nil)
}
