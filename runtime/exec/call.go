package exec

import (
	"context"
	"sync"

	"github.com/rddc/rddc/runtime/dag"
)

// Call plans a query and streams its result, in a run of its own. Over a few rows, to allocate
// the plan would be much of the cost, so it leaves the commonest parts to the next call.
func Call[R any](ctx context.Context, e *Engine, plan func(*Run) Rows[R], to Sink) error {
	return call(ctx, e, func(run *Run) *dag.RDD { return plan(run).converted() }, to)
}

func call(ctx context.Context, e *Engine, plan func(*Run) *dag.RDD, to Sink) (err error) {
	k := idleKits.Get().(*kit)
	k.run.start(ctx, e)
	defer func() {
		if closeErr := k.run.Close(); err == nil {
			err = closeErr
		}
		// Only a table that it opened, or an observer, could still hold any of it.
		if k.run.tables == nil && e.Scheduler.Observe == nil && e.Scheduler.Remote == nil {
			k.retire()
		}
	}()
	defer catch(&err) // of a plan that evaluates parameters
	k.run.kit, k.open = k, true
	rows := plan(&k.run)
	k.open = false
	_, err = k.delivery.run(&k.run, rows, to)
	return err
}

// A kit is the parts of a plan that can be used again. A nil kit makes new ones.
type kit struct {
	run      Run
	delivery *delivery
	loops    []*loop // those in use, and beyond them the spare ones
	scanners []*scanner
	open     bool // while it plans, which one goroutine does
}

var idleKits = sync.Pool{New: func() any { return &kit{delivery: newDelivery()} }}

func (k *kit) loop() *loop {
	if k == nil || !k.open {
		return newLoop()
	}
	return nextOf(&k.loops, newLoop)
}

func (k *kit) scanner() *scanner {
	if k == nil || !k.open {
		return newScanner()
	}
	return nextOf(&k.scanners, newScanner)
}

func nextOf[T any](parts *[]*T, fresh func() *T) *T {
	n := len(*parts)
	if n < cap(*parts) && (*parts)[:n+1][n] != nil {
		*parts = (*parts)[:n+1]
	} else {
		*parts = append(*parts, fresh())
	}
	return (*parts)[n]
}

func (k *kit) retire() {
	for _, l := range k.loops {
		*l = loop{node: l.emptied()}
	}
	for _, s := range k.scanners {
		*s = scanner{node: s.emptied()}
	}
	*k.delivery = delivery{node: k.delivery.emptied(), taker: k.delivery.taker}
	*k = kit{delivery: k.delivery, loops: k.loops[:0], scanners: k.scanners[:0]}
	idleKits.Put(k)
}

// A node is an RDD whose Compute is set for good, and room for its first narrow parents.
type node struct {
	rdd  *dag.RDD
	room [2]*dag.RDD `travel:"-"`
}

func nodeOf(compute func(*dag.Task, int) (any, error)) node {
	return node{rdd: &dag.RDD{Compute: compute}}
}

func (n *node) follow(name string, parent *dag.RDD) {
	n.rdd.Name, n.rdd.Narrow = name, append(n.room[:0], parent)
}

func (n *node) emptied() node {
	*n.rdd = dag.RDD{Compute: n.rdd.Compute}
	return node{rdd: n.rdd}
}
