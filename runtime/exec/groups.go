package exec

import (
	"math/bits"
	"sync"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
)

const (
	// A task sorts its partial groups into this many buckets. How many reducers share
	// them is decided when all are counted.
	buckets = 256

	// About this many partial groups to a reducer keep its table in the cache.
	reducerRows = 1 << 14
)

func bucketOf(hash uint32) uint32 { return hash * 0x9E3779B1 >> 24 }

// partials are the groups of one task, by bucket.
type partials[R any] struct {
	rows   []R
	hashes []uint32
	starts [buckets + 1]uint32
}

// Groups is the exchange of an aggregate with keys. Each task aggregates its own
// rows, and reducers merge the partial groups in the order of the tasks, so that
// sums of floats do not depend on timing.
type Groups[R any] struct {
	rdd    *dag.RDD
	tables *tables[R]
}

// tables lends hash tables to the attempts of an exchange, each until it ends. So
// nothing that is kept may point into one: a stage copies what it writes.
type tables[R any] struct {
	mu   sync.Mutex
	free []*hash.Groups[R]
}

func (ts *tables[R]) borrow(t *dag.Task) *hash.Groups[R] {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	table := new(hash.Groups[R])
	if last := len(ts.free) - 1; last >= 0 {
		table, ts.free = ts.free[last], ts.free[:last]
	}
	t.Defer(func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		ts.free = append(ts.free, table)
	})
	return table
}

// NewGroups returns the groups that the stages write, each into its Table. The merge
// function adds partial groups, which have the given hashes, to a table.
func NewGroups[R any](merge func(into *hash.Groups[R], hashes []uint32, partials []R), stages ...Stage) Groups[R] {
	input, tables := written(stages), new(tables[R])
	var width int // buckets for each reducer
	return Groups[R]{tables: tables, rdd: &dag.RDD{
		Name: "merge " + input.Name,
		Wide: []*dag.RDD{input},
		Partitions: func(job *dag.Job) (int, error) {
			total := 0
			for _, output := range job.Outputs(input) {
				total += len(output.(*partials[R]).rows)
			}
			width = max(1, buckets>>bits.Len(uint(total/reducerRows)))
			return buckets / width, nil
		},
		Compute: func(t *dag.Task, reducer int) (_ any, err error) {
			defer catch(&err)
			table := tables.borrow(t)
			table.Reset(len(table.Rows))
			for _, output := range t.Outputs(input) {
				p := output.(*partials[R])
				start, end := p.starts[reducer*width], p.starts[(reducer+1)*width]
				merge(table, p.hashes[start:end], p.rows[start:end])
			}
			return split(table.Rows[1:]), nil
		},
	}}
}

// Table returns the table into which a task aggregates its rows.
func (g Groups[R]) Table(t *Task) *hash.Groups[R] {
	table := g.tables.borrow(t.attempt)
	table.Reset(len(table.Rows)) // the last task's size is the best guess
	t.output = func() any {
		rows, hashes := table.Rows[1:], table.Hashes[1:]
		p := &partials[R]{rows: mem.Make[R](len(rows)), hashes: mem.Make[uint32](len(rows))}
		next := bucketStarts(hashes)
		p.starts = next
		for i, hash := range hashes {
			at := &next[bucketOf(hash)]
			p.rows[*at], p.hashes[*at] = rows[i], hash
			*at++
		}
		return p
	}
	return table
}

func bucketStarts(hashes []uint32) (starts [buckets + 1]uint32) {
	for _, hash := range hashes {
		starts[bucketOf(hash)+1]++
	}
	for b := range buckets {
		starts[b+1] += starts[b]
	}
	return starts
}

// Read is the source of the merged groups.
func (g Groups[R]) Read() Source { return Source{g.rdd} }

// NewTotal returns the one row of an aggregate without keys. Each task of the stages
// writes a partial row with a Writer, and merge adds those to a zero row in order.
func NewTotal[R any](merge func(into, partial *R), stages ...Stage) Rows[R] {
	input := written(stages)
	return Rows[R]{&dag.RDD{
		Name:       "merge " + input.Name,
		Wide:       []*dag.RDD{input},
		Partitions: onePartition,
		Compute: func(t *dag.Task, _ int) (_ any, err error) {
			defer catch(&err)
			total, partials := make([]R, 1), flatten[R](t.Outputs(input)...)
			for i := range partials {
				merge(&total[0], &partials[i])
			}
			return [][]R{total}, nil
		},
	}}
}
