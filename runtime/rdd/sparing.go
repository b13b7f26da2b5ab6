package rdd

import (
	"iter"
	"reflect"

	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// A partial result that holds a map or a pointer costs as much to make, keep and copy as
// dozens of rows cost to shuffle. So a task makes only so many of those, for the keys that
// come first, which the frequent ones do. The rows of other keys move as they are.
const (
	freeResults   = 1024
	rowsPerResult = 64
)

func isCostly(t reflect.Type) bool {
	for _, r := range shape.Of(t).Mutable {
		if r.Kind != shape.Slice || len(r.Elem.Mutable) > 0 {
			return true
		}
	}
	return false
}

// A piece is a partial result, or else a value that has yet to be added.
type piece[V, U any] struct {
	value    V
	result   U
	combined bool
}

// aggregateSparingly is AggregateByKey for a costly result, and rows that must move.
func aggregateSparingly[K comparable, V, U any](d Dataset[Pair[K, V]], hasher *keyed.Hasher[K], add func(*Task) folder[K, V, U], merge func(*Task) folder[K, U, U]) Dataset[Pair[K, U]] {
	type row = Pair[K, piece[V, U]]
	pieces := transform(d, "AggregateByKey", true, func(t *Task, in iter.Seq[[]Pair[K, V]], emit func([]row) bool) {
		table, fold, out := hasher.NewTable(), add(t), batcher[row]{emit: emit}
		var results []U
		seen := 0
		drain := func() {
			for i := 0; i < len(results) && !out.stopped; i++ {
				out.add(row{table.Keys()[i], piece[V, U]{result: results[i], combined: true}})
			}
			results = nil
			table.Reset(true)
		}
		table.Reset(true)
		for batch := range in {
			number := table.Insert
			if seen += len(batch); len(results) > freeResults+seen/rowsPerResult {
				number = table.Find
			}
			numbers := number(keyed.ColumnOf[K](batch))
			for i := range batch {
				if numbers[i] != keyed.Missing {
					results = fold(results, numbers[i:i+1], batch[i:i+1])
				} else if !out.add(row{batch[i].Key, piece[V, U]{value: batch[i].Value}}) {
					return
				}
			}
			if !spill.In(t.ctx).Fits(tableBytes(table.Keys(), results)) {
				if drain(); out.stopped {
					return
				}
			}
		}
		if drain(); !out.stopped {
			out.flush()
		}
	})
	return mergeByKey(pieces, "AggregateByKey", hasher, func(t *Task) folder[K, piece[V, U], U] {
		add, merge := add(t), merge(t)
		value, result := make([]Pair[K, V], 1), make([]Pair[K, U], 1)
		return func(results []U, numbers []uint32, rows []row) []U {
			for i := range numbers {
				if p := &rows[i].Value; p.combined {
					result[0].Value = p.result
					results = merge(results, numbers[i:i+1], result)
				} else {
					value[0].Value = p.value
					results = add(results, numbers[i:i+1], value)
				}
			}
			return results
		}
	})
}
