package exec

import (
	"cmp"
	"iter"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
)

// This file hands a query's result over, within the memory limit however large a partition is.

// Rows is an exchange whose partitions are read as they are.
type Rows[R any] struct {
	rdd    *dag.RDD
	stages []Stage // that write it, if nothing lies between
}

// NewRows returns what the stages write, each with a Writer.
func NewRows[R any](stages ...Stage) Rows[R] { return Rows[R]{written(stages), stages} }

// Read is the source for the one stage that reads the rows, in the same tasks.
func (r Rows[R]) Read() Source { return Source{rdd: r.rdd} }

// Share is the source for each of several stages that read the rows.
func (r Rows[R]) Share() Source { return stored(r.rdd) }

//go:noinline
func stored(rows *dag.RDD) Source { return Source{rdd: dag.Stored(rows)} }

// Each plans a query and streams its result. It converts partitions on all workers
// and yields them in order, until yield returns false. What convert returns must
// not hold the rows' strings beyond the run.
func Each[R, T any](run *Run, plan func(*Run) Rows[R], convert func([][]R) T, yield func(T) bool) (err error) {
	defer catch(&err) // of a plan that evaluates parameters
	_, err = run.eachConverted(plan(run).rdd, func(rows any) any {
		windows := loaded(rows)
		return convert(*(*[][]R)(unsafe.Pointer(&windows)))
	}, func(converted any) bool { return yield(converted.(T)) })
	return err
}

// Converted rows wait for their turn in up to this many times their own bytes.
const convertedFactor = 4

// An excess is a partition that is too large to convert at once, cut into some that are not.
type excess []any

// eachConverted reports whether yield wants more.
func (r *Run) eachConverted(rows *dag.RDD, convert func(any) any, yield func(any) bool) (more bool, err error) {
	converted := mapPartitions(rows.Name, rows, func(_ *dag.Task, _ int, partition any) any {
		chunks, bytes := chunksOf(partition), 0
		for _, chunk := range chunks {
			bytes += chunk.bytes()
		}
		if n, parts := countRows(chunks), r.space.Parts(convertedFactor*bytes); n > 1 && parts > 1 {
			return excess(divide(keepAll(r.space, chunks), (n+parts-1)/parts))
		}
		return convert(partition)
	})
	more = true
	var inner error
	err = r.Scheduler.Stream(r.ctx, converted, func(partition any) bool {
		if parts, ok := partition.(excess); ok {
			more, inner = r.eachConverted(given(rows.Name, parts), convert, yield)
		} else {
			more = yield(partition)
		}
		return more && inner == nil
	})
	return more, cmp.Or(inner, err)
}

// Pour is [Lineage] for a reader that takes each partition once, within the task that
// computes it. The last stage then hands over each batch as it writes it, and keeps none.
func Pour[R any](run *Run, plan func(*Run) Rows[R]) (_ *dag.RDD, err error) {
	defer catch(&err) // of a plan that evaluates parameters
	rows := plan(run)
	return &dag.RDD{
		Name: rows.rdd.Name, Narrow: []*dag.RDD{rows.rdd},
		Partitions: func(j *dag.Job) (int, error) { return j.Partitions(rows.rdd), nil },
		Compute: func(t *dag.Task, partition int) (any, error) {
			return iter.Seq[[]R](func(yield func([]R) bool) {
				pour(t, rows.rdd, partition, rows.stages, func(batch array) bool { return yield(rowsOf[R](batch)) })
			}), nil
		},
	}, nil
}

func pour(t *dag.Task, rows *dag.RDD, partition int, stages []Stage, yield func(array) bool) {
	more := true
	drain := func(batch array) { more = more && yield(batch) }
	for _, stage := range stages {
		stage.outlet.drains.Store(t, drain)
		defer stage.outlet.drains.Delete(t)
	}
	in := reader{chunks: chunksOf(get(t, rows, partition))}
	for batch := in.next(); batch != nil && more; batch = in.next() {
		drain(batch)
	}
}
