package dag

import (
	"slices"
	"sync"
	"sync/atomic"
)

// state is what is known of an RDD, across jobs.
type state struct {
	planned atomic.Int64 // one more than its partitions, once they are known
	local   `travel:"-"`
}

// local is what a copy of an RDD in another process does not take along.
type local struct {
	mu     sync.Mutex
	steps  steps
	record any // a Remote's

	// To change these takes [readers] and then mu. To read them takes either.
	outputs         []any // nil, or by partition; never written to while none is missing
	held            int   // how many are not missing
	persisted, wide bool  // partitions are kept for either reason

	use
	ancestry atomic.Uint32
}

// missing stands among the outputs for a partition that is not there.
type missing struct{}

func isMissing(output any) bool { _, is := output.(missing); return is }

func (st *state) keeps() bool { return st.persisted || st.wide }

func (st *state) whole() bool { return st.keeps() && int64(st.held)+1 == st.planned.Load() }

func (st *state) has(partition int) bool {
	return uint(partition) < uint(len(st.outputs)) && !isMissing(st.outputs[partition])
}

// lock takes both locks.
func (st *state) lock() {
	readers.Lock()
	st.mu.Lock()
}

func (st *state) unlock() {
	st.mu.Unlock()
	readers.Unlock()
}

// Persist keeps each partition of r once it is computed. Partitions must so be data
// that outlives the task which made it.
func (r *RDD) Persist() {
	r.state.lock()
	defer r.state.unlock()
	r.state.persisted = true
}

// Unpersist undoes Persist, and frees what was kept.
func (r *RDD) Unpersist() {
	st := &r.state
	st.lock()
	defer st.unlock()
	if st.persisted = false; !st.wide || st.readers == 0 {
		st.outputs, st.held = nil, 0
	}
}

// Kept returns the partitions of r that are in memory, in order.
func (r *RDD) Kept() (partitions []int) {
	r.state.mu.Lock()
	defer r.state.mu.Unlock()
	for partition, output := range r.state.outputs {
		if !isMissing(output) {
			partitions = append(partitions, partition)
		}
	}
	return partitions
}

// Lose forgets a partition, and reports whether it was kept. That is safe at any
// time: tasks that have read it go on, and the next to need it has it recomputed.
func (r *RDD) Lose(partition int) bool {
	st := &r.state
	st.lock()
	defer st.unlock()
	if !st.has(partition) {
		return false
	}
	if st.held == len(st.outputs) {
		st.outputs = slices.Clone(st.outputs)
	}
	st.outputs[partition] = missing{}
	st.held--
	return true
}

// lookUp returns a partition if it is there, and whether r keeps its partitions.
func (r *RDD) lookUp(partition int) (output any, found, keeps bool) {
	st := &r.state
	st.mu.Lock()
	defer st.mu.Unlock()
	if found = st.has(partition); found {
		output = st.outputs[partition]
	}
	return output, found, st.keeps()
}

// lookUpAll returns all partitions if none is missing.
func (r *RDD) lookUpAll() (outputs []any, found bool) {
	r.state.mu.Lock()
	defer r.state.mu.Unlock()
	if !r.state.whole() {
		return nil, false
	}
	return r.state.outputs, true
}

// planned returns the number of partitions, if it is known.
func (r *RDD) planned() (partitions int, ok bool) {
	n := int(r.state.planned.Load())
	return max(n-1, 0), n > 0
}

func (r *RDD) setPlanned(partitions int) { r.state.planned.Store(int64(partitions) + 1) }

// keep stores a partition. With its last one, r needs its parents no more.
func (r *RDD) keep(partition int, output any) {
	st := &r.state
	st.lock()
	defer st.unlock()
	if !st.keeps() || st.has(partition) {
		return
	}
	if st.outputs == nil {
		n, _ := r.planned()
		st.outputs = slices.Repeat([]any{missing{}}, n)
	}
	st.outputs[partition] = output
	if st.held++; st.whole() {
		r.stopReading(true)
	}
}
