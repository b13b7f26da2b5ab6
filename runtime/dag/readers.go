package dag

import (
	"slices"
	"sync"
)

// This file decides when kept outputs are freed, and so affects only memory and time.

// readers guards the use of all RDDs, which belong to no one scheduler. It is taken for a
// job and for a kept partition, and never while an RDD's own functions run.
var readers sync.Mutex

// A use says who needs an RDD.
type use struct {
	reading bool // this one counts among its parents' readers
	freed   bool
	reused  bool  // a later job wanted what was freed, so others probably will
	readers int32 // running jobs, and the RDDs in them, that may yet read this one
}

// retain keeps all that r is computed from until r is wholly kept, or until release.
func (r *RDD) retain(newJob bool) {
	readers.Lock()
	defer readers.Unlock()
	r.addReader(newJob)
}

// release frees nothing itself: the next job may carry on from where this one ended.
func (r *RDD) release() {
	readers.Lock()
	defer readers.Unlock()
	r.removeReader(false)
}

func (r *RDD) addReader(newJob bool) {
	st := &r.state
	if st.readers++; st.reading || st.whole() {
		return
	}
	if _, planned := r.planned(); newJob && st.keeps() && planned {
		// Were it freed again, a loop that reads it in each round would redo all earlier
		// rounds each time. What lies beyond it is needed only to bring it back.
		st.reused, newJob = st.freed, false
	}
	st.reading = true
	for _, parent := range r.Wide {
		parent.state.widen()
	}
	for parent := range r.upstream {
		parent.addReader(newJob)
	}
}

func (st *state) widen() {
	if !st.wide {
		st.mu.Lock()
		defer st.mu.Unlock()
		st.wide = true
	}
}

func (r *RDD) adopt(parent *RDD, wide bool) {
	readers.Lock()
	defer readers.Unlock()
	if wide {
		parent.state.widen()
	}
	c := r.choice
	if slices.Contains(c.adopted, parent) {
		return
	}
	if c.adopted = append(slices.Grow(c.adopted, 2), parent); r.state.reading {
		parent.addReader(false)
	}
}

func (r *RDD) removeReader(free bool) {
	st := &r.state
	if st.readers--; st.readers > 0 {
		return
	}
	if free && st.wide && !st.persisted && !st.reused {
		st.mu.Lock()
		st.outputs, st.held, st.freed = nil, 0, true
		st.mu.Unlock()
	}
	r.stopReading(free)
}

func (r *RDD) stopReading(free bool) {
	if r.state.reading {
		r.state.reading = false
		for parent := range r.upstream {
			parent.removeReader(free)
		}
	}
}
