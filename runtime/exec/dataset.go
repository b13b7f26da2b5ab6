package exec

import (
	"iter"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
)

// FromRDD is the source that reads an RDD whose partitions are iter.Seq[[]R].
func FromRDD[R any](r *dag.RDD) Source { return Source{rdd: r} }

// Batches returns the input of a stage whose source is FromRDD. A batch has from one
// row to a window of them, and is valid only until the next.
func Batches[R any](t *Task) iter.Seq[[]R] {
	return func(yield func([]R) bool) {
		for batch := range windows(t.input.(iter.Seq[[]R])) {
			if t.Poll(); !yield(batch) {
				return
			}
		}
	}
}

// Lineage plans a query, and returns its result as an RDD whose partitions are
// iter.Seq[[]R]. Any number of jobs may read it until the run is closed. They must
// not change the batches, nor hold the rows' strings beyond the run.
func Lineage[R any](run *Run, plan func(*Run) Rows[R]) (_ *dag.RDD, err error) {
	defer catch(&err) // of a plan that evaluates parameters
	rows := plan(run).rdd
	return dag.Map(rows.Name, rows, func(_ *dag.Task, partition any) (any, error) {
		return iter.Seq[[]R](func(yield func([]R) bool) {
			for in := readerOf[R](partition); in.Next() && yield(in.Rows); {
			}
		}), nil
	}), nil
}

// windows cuts up batches that are longer than a window, and drops empty ones.
func windows[R any](batches iter.Seq[[]R]) iter.Seq[[]R] {
	return func(yield func([]R) bool) {
		for batch := range batches {
			for window := range slices.Chunk(batch, column.Window) {
				if !yield(window) {
					return
				}
			}
		}
	}
}

// Attempt returns the scheduler's side of a task whose stage has a dataset's functions in it.
func (t *Task) Attempt() *dag.Task { return t.attempt }
