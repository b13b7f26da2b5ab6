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
	kit    *kit    `travel:"-"`
}

// NewRows returns what the stages write, each with a Writer.
func NewRows[R any](stages ...Stage) Rows[R] { return Rows[R]{written(stages), stages, stages[0].kit} }

// Read is the source for the one stage that reads the rows, in the same tasks.
func (r Rows[R]) Read() Source { return Source{rdd: r.rdd, kit: r.kit} }

// Share is the source for each of several stages that read the rows.
func (r Rows[R]) Share() Source { return stored(r.rdd) }

//go:noinline
func stored(rows *dag.RDD) Source { return Source{rdd: dag.Stored(rows)} }

// converted returns the RDD of rows that only a delivery reads. Its tasks write them in the same
// memory one after another, unless they are so few that clearing it would cost more.
func (r Rows[R]) converted() *dag.RDD {
	if len(r.stages) == 1 && !r.rdd.IsLight() { // of several, one may have to be kept for another to run
		makeTransient(r.stages)
	}
	return r.rdd
}

// A Sink takes the result of a query, a partition at a time.
type Sink interface {
	// Convert is called on all workers. What it returns must not hold the rows' strings beyond the run.
	Convert(windows [][]AnyRow) any
	// Take is given what Convert returned, in order, until it returns false.
	Take(converted any) bool
}

// Each plans a query, and streams its result to two functions that act as a Sink does.
func Each[R, T any](run *Run, plan func(*Run) Rows[R], convert func([][]R) T, yield func(T) bool) (err error) {
	defer catch(&err) // of a plan that evaluates parameters
	_, err = run.deliver(plan(run).converted(), &funcSink{
		func(windows [][]AnyRow) any { return convert(*(*[][]R)(unsafe.Pointer(&windows))) },
		func(converted any) bool { return yield(converted.(T)) },
	})
	return err
}

type funcSink struct {
	convert func([][]AnyRow) any
	take    func(any) bool `travel:"-"`
}

func (s *funcSink) Convert(windows [][]AnyRow) any { return s.convert(windows) }
func (s *funcSink) Take(converted any) bool        { return s.take(converted) }

// Converted rows wait for their turn in up to this many times their own bytes.
const convertedFactor = 4

// An excess is a partition that is too large to convert at once, cut into some that are not.
type excess []any

// A delivery converts the partitions of a result, and hands them over.
type delivery struct {
	node `travel:"-"`
	of   *Run
	rows *dag.RDD
	to   Sink

	taker func(any) bool `travel:"-"` // its take
	more  bool           `travel:"-"` // the sink wants more
	err   error          `travel:"-"` // in an excess
}

func newDelivery() *delivery {
	d := new(delivery)
	d.node, d.taker = nodeOf(d.compute), d.take
	return d
}

func (r *Run) deliver(rows *dag.RDD, to Sink) (more bool, err error) {
	return newDelivery().run(r, rows, to)
}

// run reports whether the sink wants more.
func (d *delivery) run(of *Run, rows *dag.RDD, to Sink) (more bool, err error) {
	d.of, d.rows, d.to, d.more = of, rows, to, true
	d.follow(rows.Name, rows)
	err = of.Scheduler.Stream(of.ctx, d.rdd, d.taker)
	return d.more, cmp.Or(d.err, err)
}

func (d *delivery) compute(t *dag.Task, partition int) (_ any, err error) {
	defer catch(&err)
	chunks, bytes := get(t, d.rows, partition).(chunkList), 0
	for _, chunk := range chunks {
		bytes += chunk.bytes()
	}
	if n, parts := countRows(chunks), d.of.space.Parts(convertedFactor*bytes); n > 1 && parts > 1 {
		t.Memory().Disown()
		return excess(divide(keepAll(d.of.space, chunks), (n+parts-1)/parts)), nil
	}
	windows := make([][]AnyRow, 0, len(chunks))
	for window := range chunks.windows {
		windows = append(windows, window)
	}
	return d.to.Convert(windows), nil
}

func (d *delivery) take(partition any) bool {
	if parts, ok := partition.(excess); ok {
		d.more, d.err = d.of.deliver(given(d.rows.Name, parts), d.to)
	} else {
		d.more = d.to.Take(partition)
	}
	return d.more && d.err == nil
}

// Pour is [Lineage] for a reader that takes each partition once, within the task that
// computes it. The last stage then hands over each batch as it writes it, and keeps none.
func Pour[R any](run *Run, plan func(*Run) Rows[R]) (_ *dag.RDD, err error) {
	defer catch(&err) // of a plan that evaluates parameters
	rows := plan(run)
	return &dag.RDD{
		Name: rows.rdd.Name, Narrow: []*dag.RDD{rows.rdd},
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
		stage.loop.drains.Store(t, drain)
		defer stage.loop.drains.Delete(t)
	}
	in := reader{chunks: chunksOf(get(t, rows, partition))}
	for batch := in.next(); batch != nil && more; batch = in.next() {
		drain(batch)
	}
}
