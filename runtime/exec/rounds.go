package exec

import (
	"context"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// A Recursion says how each round makes rows of those that the one before added.
type Recursion[R any] struct {
	// Round plans a round, and returns the stages that write its rows, each with a Writer.
	Round func(run *Run, newest Source) []Stage

	// Direct, unless nil, are the functions of those stages if they are all that a round
	// has and read only the newest rows. A small round then needs no tasks.
	Direct []func(*Task)

	// Invariants are what all rounds read. They are computed once.
	Invariants []Dependency

	Distinct []SortKey[R] // all columns, if no row is to be added twice
	Enough   int64        // the rounds may stop at this many rows

	// Count, unless nil, says how many of some rows count towards Enough.
	Count func([]R) int
}

func (r Rows[R]) precede(stage *dag.RDD) { stage.Wide = append(stage.Wide, r.rdd) }

// NewRounds returns what the stages write, each with a Writer, and all that a recursion
// makes of that.
//
// One task drives all rounds, and what it knows dies with it. So a retry is safe, and the
// lineage is as short after a million rounds as after one.
func NewRounds[R any](run *Run, r Recursion[R], stages ...Stage) Rows[R] {
	x := &rounds{run: run, plan: r.Round, direct: r.Direct, keys: readersOf(r.Distinct), enough: r.Enough, empty: emptyOf[R]()}
	x.count = *(*func([]AnyRow) int)(unsafe.Pointer(&r.Count))
	return Rows[R]{rdd: x.rdd(written(stages), r.Invariants)}
}

type rounds struct {
	run    *Run
	plan   func(*Run, Source) []Stage
	direct []func(*Task)
	keys   keyReaders
	enough int64
	count  func([]AnyRow) int
	empty  array
}

const (
	directRows = 4 * column.Window  // a round over more is worth its tasks
	roundRows  = 16 * column.Window // for one task of a round
	resultRows = 64 * column.Window // for one task that reads the result
)

func (x *rounds) rdd(anchor *dag.RDD, invariants []Dependency) *dag.RDD {
	name := "rounds from " + anchor.Name
	all := &dag.RDD{Name: name, Wide: []*dag.RDD{anchor}, Partitions: onePartition, Place: dag.Driver}
	all.Compute = func(t *dag.Task, _ int) (_ any, err error) {
		defer catch(&err)
		return divide(x.drive(t, all, t.Outputs(anchor)), resultRows), nil
	}
	for _, invariant := range invariants {
		invariant.precede(all)
	}
	return &dag.RDD{
		Name: name, Wide: []*dag.RDD{all},
		Partitions: func(j *dag.Job) (int, error) { return len(j.Outputs(all)[0].([]any)), nil },
		Compute:    func(t *dag.Task, i int) (any, error) { return get(t, all, 0).([]any)[i], nil },
	}
}

func (x *rounds) drive(t *dag.Task, self *dag.RDD, outputs []any) []array {
	seen, all := rowSet{keys: x.keys, overflow: overflow{space: spaceOf(t)}}, heap{space: spaceOf(t), tail: x.empty}
	for total, done := 0, t.Context().Done(); ; {
		var newest []array
		for _, partition := range outputs {
			for _, chunk := range chunksOf(partition) {
				if len(x.keys) > 0 {
					chunk = seen.addNew(chunk.load())
				}
				newest = append(newest, all.add(chunk))
			}
		}
		n := countRows(newest)
		if total += x.counted(newest); n == 0 || int64(total) >= x.enough {
			dag.Abort(seen.check())
			return all.chunks()
		}
		select {
		case <-done:
			dag.Abort(context.Cause(t.Context()))
		default:
		}
		if x.direct == nil || n > directRows {
			outputs = t.Run(written(x.plan(x.run, Source{rdd: given("newest", divide(newest, roundRows))})))
			continue
		}
		outputs = outputs[:0:0]
		for _, stage := range x.direct {
			task := &Task{attempt: t, stage: self, done: done, input: chunkList(newest)}
			stage(task)
			outputs = append(outputs, task.written())
		}
	}
}

func (x *rounds) counted(chunks []array) (n int) {
	if x.count == nil {
		return countRows(chunks)
	}
	for _, chunk := range chunks {
		n += x.count(rowsOf[AnyRow](chunk.load()))
	}
	return n
}

// A heap keeps chunks of rows within the memory limit, and packs the small ones together.
type heap struct {
	space *spill.Space
	full  []array
	tail  array
	used  int
}

// add returns the rows where they now lie.
func (h *heap) add(rows array) array {
	n := rows.len()
	if n > h.tail.len()-h.used {
		if n >= column.Window/2 {
			rows = keep(h.space, rows, nil)
			h.full, h.tail, h.used = append(h.chunks(), rows), h.tail.cut(h.used, h.tail.len()), 0
			return rows
		}
		h.full, h.tail, h.used = h.chunks(), rows.make(column.Window), 0
	}
	h.tail.put(h.used, rows)
	h.used += n
	return h.tail.cut(h.used-n, h.used)
}

func (h *heap) chunks() []array { return append(h.full, keep(h.space, h.tail.cut(0, h.used), nil)) }
