package exec

import (
	"context"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/table"
)

// Scan is the source that reads some fields of a table.
func (r *Run) Scan(t *table.Table, fields ...int) Source {
	s := r.newScanner(t, fields)
	return Source{scanner: s, rdd: s.rdd()}
}

// scan is Scan for a table whose partitions are divided among tasks in a way of its own.
func (r *Run) scan(t *table.Table, fields []int, divide func(partitions int) []portion) *dag.RDD {
	s := r.newScanner(t, fields)
	s.divide = divide
	return s.rdd()
}

// A long portion has up to so many partitions, as long as that leaves enough for tasks.
const longPortion, fewestLongPortions = 16, 16

// A portion is what one task reads of a table: a run of partitions, and perhaps of those
// only some keys.
type portion struct {
	partition, end int
	keys           *keyBounds
}

type keyBounds struct {
	column int
	lo, hi int64
}

func evenly(partitions, tasks int) []portion {
	portions := make([]portion, tasks)
	for i := range portions {
		portions[i] = portion{partition: i * partitions / tasks, end: (i + 1) * partitions / tasks}
	}
	return portions
}

// A scanner computes the partitions of a scan, which are cursors.
type scanner struct {
	run    *Run
	name   string
	fields []int

	table  *table.Table                   `travel:"-"`
	divide func(partitions int) []portion `travel:"-"` // nil if they are divided evenly
	long   bool
	whole  bool // it is known from the start to have one partition

	source   table.Source // a slice is known at once, and any other when the scan is planned
	portions []portion
}

func (r *Run) newScanner(t *table.Table, fields []int) *scanner {
	return &scanner{run: r, name: t.Name, fields: fields, table: t}
}

// A slice of up to so many rows takes less time than to hand it to another goroutine.
const lightRows = 2 * column.Window

func (s *scanner) rdd() *dag.RDD {
	scan := &dag.RDD{Name: "scan " + s.name, Partitions: s.open, Compute: s.compute}
	if !s.table.Cached || s.run.Scheduler.Remote == nil {
		if slice, bound := s.run.Bound[s.table]; bound && !s.table.Cached {
			s.source, scan.Light = slice, slice.EstimateRows() <= lightRows
			s.whole = slice.Partitions() == 1
		}
		return scan
	}
	return dag.Choose(scan.Name, nil, func(p *dag.Planner) *dag.RDD {
		opened, err := s.run.Open(s.table)
		dag.Abort(err)
		parts := opened.(*spreadTable).parts
		tasks := s.plan(opened, p.Plan(parts))
		return &dag.RDD{Name: scan.Name, Narrow: []*dag.RDD{parts}, Partitions: func(*dag.Job) (int, error) { return tasks, nil }, Compute: s.compute}
	})
}

func (s *scanner) open(*dag.Job) (tasks int, err error) {
	if s.source == nil {
		if s.source, err = s.run.Open(s.table); err != nil {
			return 0, err
		}
	}
	return s.plan(s.source, s.source.Partitions()), nil
}

func (s *scanner) plan(source table.Source, partitions int) (tasks int) {
	switch s.source = source; {
	case s.divide != nil:
		s.portions = s.divide(partitions)
	case s.long:
		s.portions = evenly(partitions, max(partitions/longPortion, min(partitions, fewestLongPortions)))
	default:
		s.portions = evenly(partitions, partitions)
	}
	return len(s.portions)
}

func (s *scanner) compute(attempt *dag.Task, task int) (any, error) {
	in := &batches{source: s.source, fields: s.fields, portion: s.portions[task]}
	if spread, ok := s.source.(*spreadTable); ok {
		in.source = seenBy{spread, attempt}
	}
	in.cursor = column.NewCursor(len(s.fields), func() *column.Batch {
		dag.Abort(context.Cause(attempt.Context()))
		in.prune()
		batch, err := in.next()
		dag.Abort(Classify(err))
		return batch
	})
	in.cursor.Fail = func(err error) { dag.Abort(Classify(err)) }
	if keys := in.keys; keys != nil {
		in.cursor.Range(keys.column, column.Any().AtLeast(keys.lo).AtMost(keys.hi))
	}
	attempt.Defer(func() {
		if observe := s.run.ObserveScan; observe != nil {
			observe(s.name, in.cursor.Counts)
		}
		in.cursor.Close()
		in.close()
	})
	return in.cursor, nil
}

// batches reads a portion.
type batches struct {
	source table.Source
	fields []int
	portion
	reader table.Reader
	cursor *column.Cursor
}

func (b *batches) next() (batch *column.Batch, err error) {
	for {
		for b.reader != nil {
			if batch, err = b.reader.Next(); err != nil || batch != nil && b.keys.reach(batch) {
				return batch, err
			} else if batch == nil {
				b.close()
			}
		}
		if b.partition == b.end {
			return nil, nil
		}
		reader, err := b.source.Read(b.partition, b.fields)
		if err != nil {
			return nil, err
		}
		b.reader, b.partition = reader, b.partition+1
	}
}

// prune passes over the next partitions while their constants fail the cursor's sieves.
func (b *batches) prune() {
	for source, ok := b.source.(table.Prunable); ok && b.reader == nil && b.partition < b.end; b.partition++ {
		if known := source.Constants(b.partition, b.fields); known == nil || !b.cursor.Excludes(known) {
			return
		}
	}
}

func (k *keyBounds) reach(batch *column.Batch) bool {
	return k == nil || batch.Columns[k.column].Min <= k.hi && batch.Columns[k.column].Max >= k.lo
}

func (b *batches) close() {
	if b.reader != nil {
		_ = b.reader.Close() // nothing was written, so nothing is lost
		b.reader = nil
	}
}
