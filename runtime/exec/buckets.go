package exec

import (
	"math"
	"sync"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/table"
)

// An Alignment is [Buckets] or [KeyRanges]: a way to give equal keys of some tables to
// the same task, if the tables turn out to allow it.
type Alignment interface{ aligned() bool }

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

// buckets returns how many a table has, or 0 if its source has none, as on a cluster.
func (r *Run) buckets(t *table.Table) int {
	if r.hosting {
		return 0
	}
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
		rdd: b.run.scan(t, fields, func(partitions int) []portion {
			if b.aligned() {
				return evenly(partitions, b.count)
			}
			return evenly(partitions, partitions)
		}),
	}
}
