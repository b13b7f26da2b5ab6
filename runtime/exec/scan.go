package exec

import (
	"context"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/table"
)

// Scan is the source that reads some fields of a table.
func (r *Run) Scan(t *table.Table, fields ...int) Source {
	s := r.scannerOf(t, fields)
	return Source{scanner: s, rdd: s.lineage(), kit: r.kit}
}

// scan is Scan for a table whose partitions are divided among tasks in a way of its own.
func (r *Run) scan(t *table.Table, fields []int, divide func(partitions int) []portion) *dag.RDD {
	s := r.scannerOf(t, fields)
	s.divide = divide
	return s.lineage()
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

var onlyPortion = []portion{{end: 1}}

func evenly(partitions, tasks int) []portion {
	if partitions == 1 && tasks == 1 {
		return onlyPortion
	}
	portions := make([]portion, tasks)
	for i := range portions {
		portions[i] = portion{partition: i * partitions / tasks, end: (i + 1) * partitions / tasks}
	}
	return portions
}

// A scanner computes the partitions of a scan, which are cursors.
type scanner struct {
	node   `travel:"-"`
	run    *Run
	name   string
	fields []int

	table  *table.Table                   `travel:"-"`
	divide func(partitions int) []portion `travel:"-"` // nil if they are divided evenly
	long   bool
	whole  bool // it is known from the start to have one partition

	source   table.Source
	portions []portion
}

func newScanner() *scanner {
	s := new(scanner)
	s.node = nodeOf(s.compute)
	return s
}

func (r *Run) scannerOf(t *table.Table, fields []int) *scanner {
	s := r.kit.scanner()
	s.run, s.name, s.fields, s.table = r, t.Name, fields, t
	return s
}

// A slice of up to so many rows takes less time than to hand it to another goroutine.
const lightRows = 2 * column.Window

func (s *scanner) lineage() *dag.RDD {
	scan := s.rdd
	slice, bound := s.run.Bound(s.table)
	scan.Name, scan.Light = "scan "+s.name, bound && !s.table.Cached && slice.EstimateRows() <= lightRows
	if s.whole = bound && !s.table.Cached && s.divide == nil && slice.Partitions() == 1; s.whole {
		s.plan(table.WithParts(slice, s.table.Fields), 1)
		scan.Partitions = onePartition
		return scan
	}
	if !s.table.Cached || s.run.Scheduler.Remote == nil {
		scan.Partitions = s.open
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
	source, err := s.run.Open(s.table)
	if err != nil {
		return 0, err
	}
	return s.plan(source, source.Partitions()), nil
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
	f := idleFeeders.Get().(*feeder)
	if f.next == nil {
		f.next, f.end = f.nextBatch, f.retire
	}
	f.scanner, f.attempt, f.in = s, attempt, batches{source: s.source, fields: s.fields, portion: s.portions[task]}
	if spread, ok := s.source.(*spreadTable); ok {
		f.in.source = seenBy{spread, attempt}
	}
	f.cursor = column.NewCursor(len(s.fields), f.next)
	f.cursor.Fail = func(err error) { dag.Abort(Classify(err)) }
	if keys := f.in.keys; keys != nil {
		f.cursor.Range(keys.column, column.Any().AtLeast(keys.lo).AtMost(keys.hi))
	}
	attempt.Defer(f.end)
	return f.cursor, nil
}

// A feeder gives one task's cursor its batches, and then waits for another task.
type feeder struct {
	scanner *scanner
	attempt *dag.Task
	in      batches
	cursor  *column.Cursor

	next func() *column.Batch // its methods, which are bound only once
	end  func()
}

var idleFeeders = sync.Pool{New: func() any { return new(feeder) }}

func (f *feeder) nextBatch() *column.Batch {
	dag.Abort(context.Cause(f.attempt.Context()))
	f.in.prune(f.cursor)
	batch, err := f.in.next()
	dag.Abort(Classify(err))
	return batch
}

func (f *feeder) retire() {
	if observe := f.scanner.run.ObserveScan; observe != nil {
		observe(f.scanner.name, f.cursor.Counts)
	}
	f.cursor.Close()
	f.in.close()
	*f = feeder{next: f.next, end: f.end}
	idleFeeders.Put(f)
}
