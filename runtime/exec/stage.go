package exec

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/table"
)

// A Dependency is a stage or a join table that another stage must wait for.
type Dependency interface{ lineage() *dag.RDD }

// A Source is where a stage's rows come from.
type Source struct{ rdd *dag.RDD }

// A Stage is a generated loop over each partition of a source.
type Stage struct{ rdd *dag.RDD }

func (s Stage) lineage() *dag.RDD { return s.rdd }

// NewStage returns the stage that calls run for each partition of the source.
func NewStage(name string, from Source, run func(*Task), after ...Dependency) Stage {
	rdd := dag.Map(name, from.rdd, func(attempt *dag.Task, input any) (output any, err error) {
		defer catch(&err)
		t := &Task{attempt: attempt, done: attempt.Context().Done(), input: input}
		if run(t); t.output != nil {
			output = t.output()
		}
		return output, nil
	})
	for _, dependency := range after {
		rdd.Wide = append(rdd.Wide, dependency.lineage())
	}
	return Stage{rdd}
}

// written returns the RDD of all that the stages write.
func written(stages []Stage) *dag.RDD {
	rdds := make([]*dag.RDD, len(stages))
	name := stages[0].rdd.Name
	for i, stage := range stages {
		if rdds[i] = stage.rdd; i > 0 {
			name += "+" + stage.rdd.Name
		}
	}
	return dag.Union(name, rdds...)
}

func onePartition(*dag.Job) (int, error) { return 1, nil }

// Once is the source of a stage that makes its own rows.
func Once() Source {
	return Source{&dag.RDD{Name: "once", Partitions: onePartition, Compute: func(*dag.Task, int) (any, error) { return nil, nil }}}
}

// Scan is the source that reads some fields of a table.
func (r *Run) Scan(t *table.Table, fields ...int) Source {
	var source table.Source
	return Source{&dag.RDD{
		Name: "scan " + t.Name,
		Partitions: func(*dag.Job) (n int, err error) {
			if source, err = r.Open(t); err != nil {
				return 0, err
			}
			return source.Partitions(), nil
		},
		Compute: func(attempt *dag.Task, partition int) (any, error) {
			reader, err := source.Read(partition, fields)
			if err != nil {
				return nil, Classify(err)
			}
			cursor := column.NewCursor(len(fields), func() *column.Batch {
				dag.Abort(context.Cause(attempt.Context()))
				batch, err := reader.Next()
				dag.Abort(Classify(err))
				return batch
			})
			cursor.Fail = func(err error) { dag.Abort(Classify(err)) }
			attempt.Defer(func() {
				if r.ObserveScan != nil {
					r.ObserveScan(t.Name, cursor.Counts)
				}
				cursor.Close()
				_ = reader.Close() // nothing was written, so nothing is lost
			})
			return cursor, nil
		},
	}}
}

// Classify marks the failures of a file system that may pass.
func Classify(err error) error {
	var errno syscall.Errno
	if err != nil && errors.As(err, &errno) && (errno == syscall.EIO || errno == syscall.ESTALE || errno.Temporary()) {
		return dag.Transient(err)
	}
	return err
}

// A Task is what a generated stage is given: its input, and a place for its output.
type Task struct {
	attempt *dag.Task
	done    <-chan struct{}
	input   any
	output  func() any // set by the sink; called only if the stage ends well
	text    []byte
}

// Attempt returns the scheduler's side of the task.
func (t *Task) Attempt() *dag.Task { return t.attempt }

// Scan returns the input of a stage whose source is a table.
func (t *Task) Scan() *column.Cursor { return t.input.(*column.Cursor) }

// Input returns the input of a stage whose source is an exchange.
func Input[R any](t *Task) [][]R { return t.input.([][]R) }

// Poll ends the task if its result is no longer wanted.
func (t *Task) Poll() {
	select {
	case <-t.done:
		dag.Abort(context.Cause(t.attempt.Context()))
	default:
	}
}

// Keep returns a copy of s that outlives the batch that s came from.
func (t *Task) Keep(s string) string {
	if len(s) > cap(t.text)-len(t.text) {
		t.text = make([]byte, 0, max(len(s), min(2*cap(t.text)+256, 256<<10)))
	}
	t.text = append(t.text, s...)
	return unsafe.String(unsafe.SliceData(t.text[len(t.text)-len(s):]), len(s))
}

// catch turns a panic that the query or its data caused back into an error. Generated
// loops have no error results, which would slow every row.
func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case fn.Error:
		*err = p
	case hash.FullError:
		*err = p
	default:
		panic(p)
	}
}

// Blame says which query an error came from, unless it names a place in the data.
func Blame(origin string, err error) error {
	if errors.As(err, new(fn.Error)) || errors.As(err, new(hash.FullError)) || errors.As(err, new(*dag.PanicError)) {
		return fmt.Errorf("%s: %w", origin, err)
	}
	return err
}
