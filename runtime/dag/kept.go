package dag

import (
	"slices"
	"sync"
)

// states guards the state of all RDDs, which belong to no one scheduler. It is taken
// a few times for each task, and never while an RDD's own functions run.
var states sync.Mutex

// state is what is known of an RDD, across jobs.
type state struct {
	planned    bool
	partitions int
	local      `travel:"-"`
}

// local is what a copy of an RDD in another process does not take along.
type local struct {
	depth   int
	adopted []*RDD                // the parents that Choose has taken
	busy    map[int]chan struct{} // steps that some job is taking; closed at their end
	record  any                   // a Remote's

	// Partitions are kept for either reason.
	persisted, wide bool
	outputs         map[int]any
	all             []any // outputs in order, while none is missing; never written to

	// These decide when outputs are freed, and so affect only memory and time.
	readers int  // running jobs, and the RDDs in them, that may yet read this one
	reading bool // this one counts among its parents' readers
	freed   bool
	reused  bool // a later job wanted what was freed, so others probably will
}

func (st *state) keeps() bool { return st.persisted || st.wide }

func (st *state) whole() bool {
	return st.keeps() && st.planned && len(st.outputs) == st.partitions
}

// Persist keeps each partition of r once it is computed. Partitions must so be data
// that outlives the task which made it.
func (r *RDD) Persist() {
	states.Lock()
	defer states.Unlock()
	r.state.persisted = true
}

// Unpersist undoes Persist, and frees what was kept.
func (r *RDD) Unpersist() {
	states.Lock()
	defer states.Unlock()
	st := &r.state
	if st.persisted = false; !st.wide || st.readers == 0 {
		st.outputs, st.all = nil, nil
	}
}

// Kept returns the partitions of r that are in memory, in order.
func (r *RDD) Kept() (partitions []int) {
	states.Lock()
	defer states.Unlock()
	for partition := range r.state.outputs {
		partitions = append(partitions, partition)
	}
	slices.Sort(partitions)
	return partitions
}

// Lose forgets a partition, and reports whether it was kept. That is safe at any
// time: tasks that have read it go on, and the next to need it has it recomputed.
func (r *RDD) Lose(partition int) bool {
	states.Lock()
	defer states.Unlock()
	_, kept := r.state.outputs[partition]
	if kept {
		delete(r.state.outputs, partition)
		r.state.all = nil
	}
	return kept
}

// lookUp returns a partition if it is there, and whether r keeps its partitions.
func (r *RDD) lookUp(partition int) (output any, found, keeps bool) {
	states.Lock()
	defer states.Unlock()
	output, found = r.state.outputs[partition]
	return output, found, r.state.keeps()
}

// lookUpAll returns all partitions if none is missing.
func (r *RDD) lookUpAll() (outputs []any, found bool) {
	states.Lock()
	defer states.Unlock()
	return r.state.all, r.state.whole()
}

// planned returns the number of partitions, if it is known.
func (r *RDD) planned() (partitions int, ok bool) {
	states.Lock()
	defer states.Unlock()
	return r.state.partitions, r.state.planned
}

func (r *RDD) setPlanned(partitions int) {
	states.Lock()
	defer states.Unlock()
	r.state.partitions, r.state.planned = partitions, true
}

// keep stores a partition. With its last one, r needs its parents no more.
func (r *RDD) keep(partition int, output any) {
	states.Lock()
	defer states.Unlock()
	st := &r.state
	if !st.keeps() {
		return
	}
	if st.outputs == nil {
		st.outputs = map[int]any{}
	}
	if st.outputs[partition] = output; st.whole() {
		st.all = make([]any, st.partitions)
		for i, output := range st.outputs {
			st.all[i] = output
		}
		r.stopReading(true)
	}
}

// retain keeps all that r is computed from until r is wholly kept, or until release.
// Release itself frees nothing: the next job may carry on from where this one ended.
func (r *RDD) retain(newJob bool) (release func()) {
	states.Lock()
	defer states.Unlock()
	r.addReader(newJob)
	return func() {
		states.Lock()
		defer states.Unlock()
		r.removeReader(false)
	}
}

func (r *RDD) addReader(newJob bool) {
	st := &r.state
	if st.readers++; st.reading || st.whole() {
		return
	}
	if newJob && st.keeps() && st.planned {
		// Were it freed again, a loop that reads it in each round would redo all earlier
		// rounds each time. What lies beyond it is needed only to bring it back.
		st.reused, newJob = st.freed, false
	}
	st.reading = true
	for _, parent := range r.Wide {
		parent.state.wide = true
	}
	for _, parent := range r.upstream() {
		parent.addReader(newJob)
	}
}

func (r *RDD) upstream() []*RDD { return append(slices.Clip(r.parents()), r.state.adopted...) }

func (r *RDD) adopt(parent *RDD, wide bool) {
	states.Lock()
	defer states.Unlock()
	parent.state.wide = parent.state.wide || wide
	if r.state.adopted = append(r.state.adopted, parent); r.state.reading {
		parent.addReader(false)
	}
}

func (r *RDD) removeReader(free bool) {
	st := &r.state
	if st.readers--; st.readers > 0 {
		return
	}
	if free && st.wide && !st.persisted && !st.reused {
		st.outputs, st.all, st.freed = nil, nil, true
	}
	r.stopReading(free)
}

func (r *RDD) stopReading(free bool) {
	if r.state.reading {
		r.state.reading = false
		for _, parent := range r.upstream() {
			parent.removeReader(free)
		}
	}
}
