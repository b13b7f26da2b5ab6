package watch

import (
	"maps"
	"slices"
	"weak"

	"github.com/rddc/rddc/runtime/dag"
)

// A lineage knows the RDDs that have had tasks of their own, and which partitions of each
// were computed. It keeps none of them alive.
type lineage struct {
	computed map[weak.Pointer[dag.RDD]]map[int]bool
	sweepAt  int
}

// visit notes an attempt as it starts, and reports whether its partition was computed before.
func (l *lineage) visit(stage *Stage, a dag.Attempt) (again bool) {
	if a.RDD == nil {
		return false
	}
	key := weak.Make(a.RDD)
	if partitions, known := l.computed[key]; known {
		return a.Number == 1 && partitions[a.Partition]
	}
	if l.computed == nil {
		l.computed = map[weak.Pointer[dag.RDD]]map[int]bool{}
	}
	if len(l.computed) > l.sweepAt {
		maps.DeleteFunc(l.computed, func(rdd weak.Pointer[dag.RDD], _ map[int]bool) bool { return rdd.Value() == nil })
		l.sweepAt = 2*len(l.computed) + 1000
	}
	l.computed[key] = map[int]bool{}
	l.trace(stage, a.RDD)
	return false
}

func (l *lineage) finish(a dag.Attempt) {
	if a.RDD != nil && a.Err == nil {
		l.computed[weak.Make(a.RDD)][a.Partition] = true
	}
}

// trace goes up from a stage's RDD as far as the stages that it reads. Those have run by
// now, so all that lies between is computed in its own tasks.
func (l *lineage) trace(stage *Stage, from *dag.RDD) {
	seen := map[*dag.RDD]bool{}
	for pending := from.Parents(); len(pending) > 0; pending = pending[1:] {
		rdd := pending[0]
		if seen[rdd] {
			continue
		}
		seen[rdd] = true
		names := &stage.Inputs
		if _, ran := l.computed[weak.Make(rdd)]; !ran {
			names, pending = &stage.Fused, append(pending, rdd.Parents()...)
		}
		if rdd.Name != stage.Name && !slices.Contains(*names, rdd.Name) {
			*names = append(*names, rdd.Name)
		}
	}
}
