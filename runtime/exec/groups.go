package exec

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
)

// A Grouping is the generated side of an aggregate with keys. Its functions take at
// most a window of rows.
type Grouping[R any] struct {
	// Lead gives the first key that is an integer, if any is. Hash gives a hash of all
	// keys, and is nil if Lead is the only one.
	Lead, Hash func(rows []R, keys []int64)

	// Merge adds partial groups to groups. It returns the moves that it left out because
	// the keys differ, though their hashes agree.
	Merge func(groups, partials []R, moves []hash.Move) (collided []hash.Move)

	// Inexact says that results depend on which rows each task has, as sums of floats do.
	Inexact bool

	// Gathers says that groups grow with their rows. Merging them early then saves little,
	// and costs much if they are too many for the cache.
	Gathers bool

	// Bulky says that even a partial group takes much memory, and that the order of the
	// rows does not matter. Tasks then are longer, and make few. See [Aggregator.Earliest].
	Bulky bool
}

// Groups is the exchange of an aggregate with keys. A stage's loop only makes partial
// groups, of one row or of a run of them. What happens to those is decided from what
// they turn out to be like: by an [Aggregator] in each task, and then by plan.
// Partial groups are always merged in the order of their rows.
type Groups struct {
	source  Source
	empty   array
	lead    keyFunc // nil if no key is an integer
	key     keyFunc // the lead if exact, and otherwise the hash
	exact   bool
	inexact bool
	gathers bool
	merge   func(groups, partials array, moves []hash.Move) []hash.Move

	stages   []Stage
	whole    func() bool  // whether each task has all rows of its groups
	partials atomic.Int64 // how many were shuffled, if any

	mu      sync.Mutex
	spare   []*Aggregator             `travel:"-"`
	carried map[*dag.Task]*Aggregator `travel:"-"` // by tasks that take several partitions
}

// NewGroups returns the groups that the stages write, each through Open.
func NewGroups[R any](g Grouping[R], stages ...Stage) *Groups {
	return newGroups(*(*Grouping[AnyRow])(unsafe.Pointer(&g)), emptyOf[R](), stages)
}

func newGroups(g Grouping[AnyRow], empty array, stages []Stage) *Groups {
	keyFuncOf := func(f func([]AnyRow, []int64)) keyFunc {
		if f == nil {
			return nil
		}
		return func(rows array, keys []int64) { f(rowsOf[AnyRow](rows), keys) }
	}
	x := &Groups{empty: empty, lead: keyFuncOf(g.Lead), key: keyFuncOf(g.Hash), inexact: g.Inexact, gathers: g.Gathers}
	x.merge = func(groups, partials array, moves []hash.Move) []hash.Move {
		return g.Merge(rowsOf[AnyRow](groups), rowsOf[AnyRow](partials), moves)
	}
	for _, stage := range stages {
		if g.Bulky {
			stage.lengthen()
		}
	}
	x.init(stages)
	return x
}

func (g *Groups) init(stages []Stage) {
	if g.exact = g.key == nil; g.exact {
		g.key = g.lead
	}
	input := written(stages)
	g.stages, g.whole = stages, never
	g.source = Source{rdd: dag.Choose("merge "+input.Name, []*dag.RDD{input}, func(p *dag.Planner) *dag.RDD { return g.plan(p, input) })}
	g.source.kit = stages[0].kit
	g.source.rows = func() int { return int(g.partials.Load()) }
}

// Within says that the one stage which writes the groups reads a table in those
// buckets, and that the keys include all by which the table is distributed.
func (g *Groups) Within(stage Stage) { g.whole, g.source.bucketed = stage.bucketed, stage.bucketed }

// Read is the source of the merged groups.
func (g *Groups) Read() Source { return g.source }

// Pending returns the zero rows in which a stage makes partial groups for its aggregator,
// from row 1 on. Row 0 is for an only key that is NULL.
func Pending[R any](a *Aggregator) *[pendingRows]R { return (*[pendingRows]R)(rowsOf[R](a.pending)) }

// Open returns the aggregator of a task.
func (g *Groups) Open(t *Task) *Aggregator {
	g.mu.Lock()
	a := g.carried[t.attempt]
	g.mu.Unlock()
	if a == nil {
		a = g.borrow(t.attempt)
		a.start(t.attempt, t.memory)
		t.output = func() any { return a.finish() }
	}
	if a.task = t; a.pending == nil {
		a.pending = g.newPending(t.attempt)
	}
	return a
}

// carry has one aggregator take a run of the input's partitions.
func (g *Groups) carry(t *dag.Task, a *Aggregator, input *dag.RDD, start, end int) {
	g.mu.Lock()
	if g.carried == nil {
		g.carried = map[*dag.Task]*Aggregator{}
	}
	g.carried[t] = a
	g.mu.Unlock()
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.carried, t)
	}()
	var incoming spare // not the table's, which may load older rows before it takes these
	for partition := start; partition < end; partition++ {
		t.Scope(func() {
			if out, sampled := get(t, input, partition).(*partials); sampled {
				for _, rows := range out.all() {
					a.take(incoming.load(rows))
				}
				a.out.nulls = append(a.out.nulls, out.nulls...)
			}
		})
	}
}
