package exec

import (
	"context"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/table"
)

// Scan is the source that reads some fields of a table.
func (r *Run) Scan(t *table.Table, fields ...int) Source {
	long := false
	return Source{lengthen: func() { long = true }, rdd: r.scan(t, fields, func(partitions int) []portion {
		if long {
			return evenly(partitions, max(partitions/longPortion, min(partitions, fewestLongPortions)))
		}
		return evenly(partitions, partitions)
	})}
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

func (r *Run) scan(t *table.Table, fields []int, divide func(partitions int) []portion) *dag.RDD {
	var source table.Source
	var portions []portion
	name := t.Name
	scan := &dag.RDD{
		Name: "scan " + name,
		Partitions: func(*dag.Job) (_ int, err error) {
			if source, err = r.Open(t); err == nil {
				portions = divide(source.Partitions())
			}
			return len(portions), err
		},
		Compute: func(attempt *dag.Task, task int) (any, error) {
			in := &batches{source: source, fields: fields, portion: portions[task]}
			if s, ok := source.(*spreadTable); ok {
				in.source = seenBy{s, attempt}
			}
			var cursor *column.Cursor
			cursor = column.NewCursor(len(fields), func() *column.Batch {
				dag.Abort(context.Cause(attempt.Context()))
				in.prune(cursor)
				batch, err := in.next()
				dag.Abort(Classify(err))
				return batch
			})
			cursor.Fail = func(err error) { dag.Abort(Classify(err)) }
			if keys := in.keys; keys != nil {
				cursor.Range(keys.column, column.Any().AtLeast(keys.lo).AtMost(keys.hi))
			}
			attempt.Defer(func() {
				if r.ObserveScan != nil {
					r.ObserveScan(name, cursor.Counts)
				}
				cursor.Close()
				in.close()
			})
			return cursor, nil
		},
	}
	if !t.Cached || r.Scheduler.Remote == nil {
		return scan
	}
	return dag.Choose(scan.Name, nil, func(p *dag.Planner) *dag.RDD {
		opened, err := r.Open(t)
		dag.Abort(err)
		parts := opened.(*spreadTable).parts
		source, portions = opened, divide(p.Plan(parts))
		return &dag.RDD{Name: scan.Name, Narrow: []*dag.RDD{parts}, Partitions: func(*dag.Job) (int, error) { return len(portions), nil }, Compute: scan.Compute}
	})
}

// batches reads a portion.
type batches struct {
	source table.Source
	fields []int
	portion
	reader table.Reader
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
func (b *batches) prune(cursor *column.Cursor) {
	for source, ok := b.source.(table.Prunable); ok && b.reader == nil && b.partition < b.end; b.partition++ {
		if known := source.Constants(b.partition, b.fields); known == nil || !cursor.Excludes(known) {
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
