package exec

import (
	"sync/atomic"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/syncmap"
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

	// scanner is set if the partitions are those of a plain scan.
	scanner *scanner `travel:"-"`

	kit *kit `travel:"-"`
}

// lengthen asks, before the source is planned, for fewer and larger partitions.
func (s Source) lengthen() {
	if s.scanner != nil {
		s.scanner.long = true
	}
}

// isWhole reports whether all rows that the stages write are known to come from one task.
func isWhole(stages []Stage) bool {
	return len(stages) == 1 && stages[0].scanner != nil && stages[0].scanner.whole
}

func never() bool { return false }

// A Stage is a generated loop over each partition of a source.
type Stage struct {
	Source

	loop *loop
}

// A loop computes a stage's partitions.
type loop struct {
	node
	run    func(*Task)
	source *dag.RDD

	// The readers of the stage tell it these.
	transient atomic.Bool // each output is used up within the task that wrote it
	drains    syncmap.Map `travel:"-"` // of a *dag.Task to the func(array) that takes its rows as they come
}

func newLoop() *loop {
	l := new(loop)
	l.node = nodeOf(l.compute)
	return l
}

func makeTransient(stages []Stage) {
	for _, stage := range stages {
		stage.loop.transient.Store(true)
	}
}

func (s Stage) precede(stage *dag.RDD) { stage.Wide = append(stage.Wide, s.rdd) }

// NewStage returns the stage that calls run for each partition of the source.
func NewStage(name string, from Source, run func(*Task), after ...Dependency) Stage {
	l := from.kit.loop()
	l.run, l.source = run, from.rdd
	l.follow(name, from.rdd)
	for _, dependency := range after {
		dependency.precede(l.rdd)
	}
	from.rdd = l.rdd
	return Stage{from, l}
}

func (l *loop) compute(attempt *dag.Task, partition int) (_ any, err error) {
	defer catch(&err)
	input, t := get(attempt, l.source, partition), idleTasks.Get().(*Task)
	defer t.retire()
	t.attempt, t.stage, t.partition, t.done, t.input = attempt, l.rdd, partition, attempt.Context().Done(), input
	if drain, ok := l.drains.Load(attempt); ok {
		t.drain = drain.(func(array))
	}
	if l.transient.Load() {
		t.memory = attempt.Memory()
	}
	l.run(t)
	return t.written(), nil
}

// mapPartitions is [dag.Map] for code that fails by panicking.
func mapPartitions(name string, parent *dag.RDD, f func(t *dag.Task, partition int, input any) any) *dag.RDD {
	return &dag.RDD{
		Name: name, Narrow: []*dag.RDD{parent},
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
	if len(stages) == 1 {
		return stages[0].rdd
	}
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
