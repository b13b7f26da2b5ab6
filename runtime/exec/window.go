package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/window"
)

// Windows is the exchange of window functions. A task of its reader gets whole partitions
// in their order or, of a huge one, a slice with a view of the rest.
type Windows[R any] struct{ of *windowing }

type windowing struct {
	*ordering
	input *dag.RDD
}

// NewWindows returns what the stages write, each with a Piler. The order's groups are
// the partitions. If it has a limit, the rows past it may or may not be dropped.
func NewWindows[R any](order Order[R], stages ...Stage) Windows[R] {
	return Windows[R]{&windowing{newOrdering(*(*Order[AnyRow])(unsafe.Pointer(&order)), emptyOf[R]()), written(stages)}}
}

// Piler returns the task's writer.
func (x Windows[R]) Piler(t *Task) *Piler[R] {
	return (*Piler[R])(unsafe.Pointer(newPiler(t, x.of.ordering)))
}

// A sheet is sorted rows, and the part of them that one task takes.
type sheet struct {
	*window.Sheet
	rows       array
	start, end int
	hall
}

const sliceRows = 1 << 17

// Read is the source for the one stage that reads the rows. Unless its functions are
// such that a task can start in the middle of a partition, none is sliced.
func (x Windows[R]) Read(sliceable bool) Source { return x.of.read(sliceable) }

func (x *windowing) read(sliceable bool) Source {
	name := "window " + x.input.Name
	return Source{rdd: dag.Choose(name, []*dag.RDD{x.input}, func(p *dag.Planner) *dag.RDD {
		piles := p.Run(x.input)
		scale := x.scaleOfPiles(spill.In(p.Context()), piles)
		all := scale.lots(piles)
		total := all[len(all)-1].before + all[len(all)-1].rows
		var parts []*dag.RDD
		var usual []lot
		for _, s := range all {
			if s.rows > max(2*sliceRows, total/8) || !scale.fits(s) {
				parts = append(parts, x.huge(name, s, sliceable))
			} else {
				usual = append(usual, s)
			}
		}
		return dag.Union(name, append(parts, x.reduce(name, x.input, usual, x.lay))...)
	})}
}

// lay sorts a lot in memory that lasts only as long as the task.
func (x *windowing) lay(t *dag.Task, s lot, chunks []array) any {
	w, n := x.take(), int(s.rows)
	t.Defer(func() { x.release(w) })
	sorted := w.scratch(1, x.empty, n)
	w.arrange(sorted, w.sort(x.keys, chunks...))
	w.sheet.Lay(nil, w.Ties, columnsPerKey*x.per, columnsPerKey*len(x.keys))
	return sheet{Sheet: &w.sheet, rows: sorted, end: n}
}

// huge sorts a lot on all workers, and then hands out slices of it.
func (x *windowing) huge(name string, s lot, sliceable bool) *dag.RDD {
	whole := x.reduce("sort "+x.input.Name, x.input, []lot{s}, func(t *dag.Task, _ lot, chunks []array) any {
		in := hallFor(t, x.empty, needs(chunks, 10))
		rows, ties := x.sortOnAll(t, in, chunks)
		laid := sheet{&window.Sheet{Built: in.sealing()}, rows, 0, rows.len(), in}
		laid.Lay(in.memory, ties, columnsPerKey*x.per, columnsPerKey*len(x.keys))
		in.seal()
		return laid
	})
	if !sliceable {
		return whole
	}
	n := int(s.rows)
	return &dag.RDD{
		Name: name, Wide: []*dag.RDD{whole},
		Partitions: func(*dag.Job) (int, error) { return (n + sliceRows - 1) / sliceRows, nil },
		Compute: func(t *dag.Task, i int) (any, error) {
			slice := get(t, whole, 0).(sheet)
			slice.start, slice.end = i*sliceRows, min(n, (i+1)*sliceRows)
			return slice, nil
		},
	}
}

// Cursor returns the input of the stage that reads the rows.
func (Windows[R]) Cursor(t *Task) ([]R, *window.Cursor) {
	s := t.input.(sheet)
	s.usedBy(t.attempt)
	return rowsOf[R](s.rows), s.Slice(s.start, s.end)
}
