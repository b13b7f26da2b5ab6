package exec

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
)

// A series has partitions of this many numbers, or larger ones if they would be too many.
const (
	seriesRows          = column.MaxBatchRows
	maxSeriesPartitions = 1 << 12
)

// Series is the source of the numbers from 1 to n.
func Series(n int64) Source {
	size := max(seriesRows, n/maxSeriesPartitions+1)
	return Source{rdd: &dag.RDD{
		Name:       "series",
		Partitions: func(*dag.Job) (int, error) { return int(max(n-1, 0)/size + 1), nil },
		Compute: func(_ *dag.Task, partition int) (any, error) {
			before := int64(partition) * size
			return &Counter{Before: before, left: min(size, n-before)}, nil
		},
	}}
}

// A Counter steps through a partition of a series, a window at a time.
type Counter struct {
	Before, Len int64 // how many numbers come before the window, and in it

	left int64
	task *Task
}

// Counter returns the input of a stage whose source is a series.
func (t *Task) Counter() *Counter {
	c := t.input.(*Counter)
	c.task = t
	return c
}

// Next moves to the next numbers.
func (c *Counter) Next() bool {
	c.task.Poll()
	c.Before, c.Len = c.Before+c.Len, min(c.left, column.Window)
	c.left -= c.Len
	return c.Len > 0
}
