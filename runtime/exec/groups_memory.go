package exec

import (
	"sync"

	"github.com/rddc/rddc/runtime/dag"
)

// This file passes an aggregator's memory from task to task. A light job passes it on to
// other jobs, since it would take longer to make that memory than to do all its work.

var (
	idleKeyMemory = sync.Pool{New: func() any { return new(keyMemory) }}
	idlePending   sync.Map // of a *shape.Shape to a *sync.Pool of arrays of zero rows
)

func (g *Groups) newAggregator() *Aggregator {
	return &Aggregator{table: groupTable{Groups: g, keyMemory: idleKeyMemory.Get().(*keyMemory), rows: g.empty}}
}

func pendingPool(like array) *sync.Pool {
	pool, ok := idlePending.Load(like.memory().Shape)
	if !ok {
		pool, _ = idlePending.LoadOrStore(like.memory().Shape, &sync.Pool{New: func() any { return like.make(pendingRows) }})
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
			a.dismantle()
		default:
			g.mu.Lock()
			defer g.mu.Unlock()
			g.spare = append(g.spare, a)
		}
	})
	return a
}

func (a *Aggregator) dismantle() {
	a.table.numbers.Reset(0, 0, 0)
	idleKeyMemory.Put(a.table.keyMemory)
	if a.pending != nil {
		pendingPool(a.table.empty).Put(a.pending)
	}
}
