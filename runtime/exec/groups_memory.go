package exec

import (
	"sync"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
)

// This file passes an aggregator's memory from task to task. A light job passes it on to
// other jobs, since it would take longer to make that memory than to do all its work.

var (
	idleAggregators = sync.Pool{New: func() any { return new(Aggregator) }}
	idlePending     sync.Map // of a *shape.Shape to a *sync.Pool of arrays of zero rows
)

func (g *Groups) newAggregator() *Aggregator {
	a := idleAggregators.Get().(*Aggregator)
	a.table = groupTable{Groups: g, keyMemory: &a.keyMemory, rows: g.empty}
	a.Recalls, a.asked = true, 0
	return a
}

func (g *Groups) newPending(t *dag.Task) array {
	if t.Light() {
		return pendingPool(g.empty).Get().(array)
	}
	return g.empty.make(pendingRows)
}

func pendingPool(like array) *sync.Pool {
	rows := like.memory().Shape
	pool, ok := idlePending.Load(rows)
	if !ok {
		pool, _ = idlePending.LoadOrStore(rows, &sync.Pool{New: func() any {
			return holding(like, unsafe.Slice((*AnyRow)(rows.Make(pendingRows)), pendingRows)) // not from a slab, which it would keep alive
		}})
	}
	return pool.(*sync.Pool)
}

// borrow lends an aggregator, for its memory, until the attempt ends. So nothing that
// is kept may point into it: a stage copies what it writes.
func (g *Groups) borrow(t *dag.Task) *Aggregator {
	g.mu.Lock()
	defer g.mu.Unlock()
	var a *Aggregator
	if last := len(g.spare) - 1; last >= 0 {
		a, g.spare = g.spare[last], g.spare[:last]
	} else {
		a = g.newAggregator()
	}
	t.Defer(func() {
		switch {
		case a.task != nil: // the stage failed, and has left rows pending
		case t.Light():
			a.retire()
		default:
			g.mu.Lock()
			defer g.mu.Unlock()
			g.spare = append(g.spare, a)
		}
	})
	return a
}

func (a *Aggregator) retire() {
	if a.pending != nil {
		pendingPool(a.table.empty).Put(a.pending)
	}
	a.table.numbers.Reset(0, 0, 0)
	a.aggregation = aggregation{}
	idleAggregators.Put(a)
}
