package exec

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/syncmap"
	"github.com/rddc/rddc/runtime/key"
)

// A Dependency is a stage or a join table that another stage must wait for.
type Dependency interface{ precede(stage *dag.RDD) }

// A Source is where a stage's rows come from.
type Source struct {
	rdd *dag.RDD

	// bucketed, unless nil, tells once the RDD is planned whether its partitions are still
	// the buckets of a distributed table.
	bucketed func() bool

	// rows, unless nil, tells by then how many there are at most.
	rows func() int

	// lengthen, unless nil, asks before then for fewer and larger partitions.
	lengthen func()
}

func never() bool { return false }

// A Stage is a generated loop over each partition of a source.
type Stage struct {
	Source

	outlet *outlet
}

// An outlet is what the readers of a stage tell it of themselves.
type outlet struct {
	transient atomic.Bool // each output is used up within the task that wrote it
	drains    syncmap.Map `travel:"-"` // of a *dag.Task to the func(array) that takes its rows as they come
}

func makeTransient(stages []Stage) {
	for _, stage := range stages {
		stage.outlet.transient.Store(true)
	}
}

func (s Stage) precede(stage *dag.RDD) { stage.Wide = append(stage.Wide, s.rdd) }

// NewStage returns the stage that calls run for each partition of the source.
func NewStage(name string, from Source, run func(*Task), after ...Dependency) Stage {
	var rdd *dag.RDD
	out := new(outlet)
	rdd = mapPartitions(name, from.rdd, func(attempt *dag.Task, partition int, input any) any {
		t := &Task{attempt: attempt, stage: rdd, partition: partition, done: attempt.Context().Done(), input: input}
		if drain, ok := out.drains.Load(attempt); ok {
			t.drain = drain.(func(array))
		}
		if out.transient.Load() {
			t.memory = attempt.Memory()
		}
		if run(t); t.output == nil {
			return nil
		}
		return t.output()
	})
	for _, dependency := range after {
		dependency.precede(rdd)
	}
	from.rdd = rdd
	return Stage{from, out}
}

// mapPartitions is [dag.Map] for code that fails by panicking.
func mapPartitions(name string, parent *dag.RDD, f func(t *dag.Task, partition int, input any) any) *dag.RDD {
	return &dag.RDD{
		Name: name, Narrow: []*dag.RDD{parent},
		Partitions: func(j *dag.Job) (int, error) { return j.Partitions(parent), nil },
		Compute: func(t *dag.Task, partition int) (_ any, err error) {
			defer catch(&err)
			return f(t, partition, get(t, parent, partition)), nil
		},
	}
}

func get(t *dag.Task, parent *dag.RDD, partition int) any {
	output, err := t.Get(parent, partition)
	dag.Abort(err)
	return output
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
	return Source{rdd: &dag.RDD{Name: "once", Partitions: onePartition, Compute: func(*dag.Task, int) (any, error) { return nil, nil }}}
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
	attempt   *dag.Task
	stage     *dag.RDD
	partition int
	done      <-chan struct{}
	input     any
	output    func() any  // set by the sink; called only if the stage ends well
	memory    *mem.Arena  // for the output, if that ends with the attempt
	drain     func(array) // unless nil, takes the batches of a Writer
	text      []byte
	textBytes int // that it has made since it was last heavy
}

// Attempt returns the scheduler's side of the task.
func (t *Task) Attempt() *dag.Task { return t.attempt }

// Scan returns the input of a stage whose source is a table.
func (t *Task) Scan() *column.Cursor { return t.input.(*column.Cursor) }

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
		t.textBytes += cap(t.text)
	}
	t.text = append(t.text, s...)
	return unsafe.String(unsafe.SliceData(t.text[len(t.text)-len(s):]), len(s))
}

// A task may hold about this much of its output before the memory limit knows of it.
const uncountedBytes = 4 << 20

// heavy reports, once for each time, that the task has kept that much text.
func (t *Task) heavy() bool {
	heavy := t.textBytes > uncountedBytes
	if heavy {
		t.textBytes = 0
	}
	return heavy
}

// KeepLong is Keep for a key.Text, which itself holds a short string.
func (t *Task) KeepLong(s string) string {
	if len(s) <= key.MaxInline {
		return s
	}
	return t.Keep(s)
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
