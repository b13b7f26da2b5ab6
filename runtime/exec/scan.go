package exec

import (
	"context"
	"math"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/table"
)

// Scan is the source that reads some fields of a table.
func (r *Run) Scan(t *table.Table, fields ...int) Source {
	return Source{rdd: r.scan(t, fields, func(partitions int) int { return partitions })}
}

// scan reads the table's partitions in as many equal runs as tasks says.
func (r *Run) scan(t *table.Table, fields []int, tasks func(partitions int) int) *dag.RDD {
	var source table.Source
	var each int // partitions for a task
	return &dag.RDD{
		Name: "scan " + t.Name,
		Partitions: func(*dag.Job) (n int, err error) {
			if source, err = r.Open(t); err != nil {
				return 0, err
			}
			n = tasks(source.Partitions())
			each = source.Partitions() / max(n, 1)
			return n, nil
		},
		Compute: func(attempt *dag.Task, task int) (any, error) {
			in := &batches{source: source, fields: fields, partition: task * each, end: (task + 1) * each}
			cursor := column.NewCursor(len(fields), func() *column.Batch {
				dag.Abort(context.Cause(attempt.Context()))
				batch, err := in.next()
				dag.Abort(Classify(err))
				return batch
			})
			cursor.Fail = func(err error) { dag.Abort(Classify(err)) }
			attempt.Defer(func() {
				if r.ObserveScan != nil {
					r.ObserveScan(t.Name, cursor.Counts)
				}
				cursor.Close()
				in.close()
			})
			return cursor, nil
		},
	}
}

// batches reads a run of partitions.
type batches struct {
	source         table.Source
	fields         []int
	partition, end int
	reader         table.Reader
}

func (b *batches) next() (batch *column.Batch, err error) {
	for {
		if b.reader != nil {
			if batch, err = b.reader.Next(); batch != nil || err != nil {
				return batch, err
			}
		}
		if b.partition == b.end {
			return nil, nil
		}
		b.close()
		reader, err := b.source.Read(b.partition, b.fields)
		if err != nil {
			return nil, err
		}
		b.reader, b.partition = reader, b.partition+1
	}
}

func (b *batches) close() {
	if b.reader != nil {
		_ = b.reader.Close() // nothing was written, so nothing is lost
		b.reader = nil
	}
}

// Buckets lines up distributed tables, so that equal keys of all of them fall to the
// same task. A table with more buckets than another is read several to a task.
type Buckets struct {
	run    *Run
	tables []*table.Table

	mu    sync.Mutex
	known bool
	count int // 0 if they are not lined up
}

// Buckets returns the buckets that some distributed tables have in common.
func (r *Run) Buckets(tables ...*table.Table) *Buckets { return &Buckets{run: r, tables: tables} }

// aligned is false if a table is so much smaller than another that it would leave too
// few tasks. It is then better broadcast.
func (b *Buckets) aligned() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.known {
		fewest, most := math.MaxInt, 0
		for _, t := range b.tables {
			n := b.run.buckets(t)
			fewest, most = min(fewest, n), max(most, n)
		}
		if b.known = true; fewest >= min(most, max(4, most/16), 64) {
			b.count = fewest
		}
	}
	return b.count > 0
}

// buckets returns how many a table has, or 0 if its source has none.
func (r *Run) buckets(t *table.Table) int {
	source, err := r.Open(t)
	dag.Abort(err)
	if bucketed, ok := source.(table.Bucketed); ok && bucketed.Bucketed() {
		return source.Partitions()
	}
	return 0
}

// Scan is [Run.Scan] for one of the tables.
func (b *Buckets) Scan(t *table.Table, fields ...int) Source {
	return Source{
		bucketed: func() bool { return b.run.buckets(t) > 0 },
		rdd: b.run.scan(t, fields, func(partitions int) int {
			if b.aligned() {
				return b.count
			}
			return partitions
		}),
	}
}
