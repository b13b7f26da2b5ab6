package rdd

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// Top returns the n greatest rows by compare, from the greatest down. Of rows that tie,
// the earlier come first. It needs no shuffle.
func (d Dataset[T]) Top(n int, compare func(a, b T) int) ([]T, error) {
	rows, err := d.node.top(n, orderBy(compare))
	return wire.Slice[T](rows), err
}

func (n *node) top(wanted int, orderIn func(*Task) order) (wire.Rows, error) {
	in, err := n.input()
	if err != nil || wanted <= 0 {
		return wire.Rows{}, err
	}
	best := func(t *Task, all batches) wire.Rows {
		compare := orderIn(t).compare
		down := order{compare: func(a, b unsafe.Pointer) int { return compare(b, a) }}
		var rows buffer
		trim := func() {
			sorted, kept := new(ranker).sort(rows.Rows, down, t.poll), picker{kind: in.kind}
			kept.at(rows.Rows, sorted[:min(wanted, len(sorted))])
			rows = kept.picked
		}
		better, full := picker{kind: in.kind}, false
		for batch := range all {
			rows.add(better.where(batch, func(row int) bool { return !full || compare(rowAt(batch, row), rowAt(rows.Rows, wanted-1)) > 0 }))
			if rows.Len/2 >= wanted {
				trim()
				full = true
			}
		}
		if rows.Len > 0 {
			trim()
		}
		return rows.Rows
	}
	tops := whole(over("Top", in.rdd), func(t *Task) any { return best(t, in.read(t, t.partition)) })
	return result(n.c, &dag.RDD{Name: "merge Top", Wide: []*dag.RDD{tops}}, func(t *Task) wire.Rows {
		return best(t, lend(func(yield emitter) {
			for _, top := range t.attempt.Outputs(tops) {
				yield(top.(wire.Rows))
			}
		}))
	})
}
