package exec

import (
	"context"
	"time"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
)

// A Count is what one call of a stage's function did. Only code that was generated to
// count has any.
type Count struct {
	Stage string
	Rows  []int64       // that left the source, and then each step; the loop adds to them
	Scan  column.Counts // if the source is a table
	Took  time.Duration

	RDD       *dag.RDD
	Partition int
	Attempt   *dag.Task

	input any
	start time.Time
}

type countsKey struct{}

// WithCounts returns a context whose tasks pass each Count to f, from many goroutines.
func WithCounts(ctx context.Context, f func(*Count)) context.Context {
	return context.WithValue(ctx, countsKey{}, f)
}

// Count starts to count the rows of a stage that has so many steps.
func (t *Task) Count(stage string, steps int) *Count {
	return &Count{
		Stage: stage, Rows: make([]int64, 1+steps), RDD: t.stage, Partition: t.partition, Attempt: t.attempt,
		input: t.input, start: time.Now(),
	}
}

// End hands the count in.
func (c *Count) End() {
	c.Took = time.Since(c.start)
	if cursor, ok := c.input.(*column.Cursor); ok {
		c.Scan = cursor.Counts
	}
	if f, ok := c.Attempt.Context().Value(countsKey{}).(func(*Count)); ok {
		f(c)
	}
}
