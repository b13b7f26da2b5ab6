// Package faults makes a scheduler suffer seeded faults, for tests that a job's
// answer does not depend on them: failed attempts, lost partitions, stragglers and
// duplicate attempts. It never sleeps, and never makes a sound job fail.
package faults

import (
	"hash/fnv"
	"math/rand/v2"
	"sync"
	"weak"

	"github.com/rddc/rddc/runtime/dag"
)

// A Log counts what was injected and what ran. Read it when no job is running.
type Log struct {
	Failures   int
	Losses     int // of cached partitions and shuffle outputs
	Stragglers int
	Duplicates int

	Attempts   int            // of all kinds
	Ran        map[string]int // attempts, by the name of the RDD
	Recomputed int            // tasks for a partition that had had one before
}

// Injected returns the number of faults of all kinds.
func (l *Log) Injected() int { return l.Failures + l.Losses + l.Stragglers + l.Duplicates }

// Inject sets the scheduler's Inject hook. Call it before the first job.
//
// What befalls an attempt depends only on the seed, its RDD's name and depth, its
// partition and how often that has been tried. A loss strikes among the partitions
// that are kept at the time, which with several workers depends on their progress.
func Inject(s *dag.Scheduler, seed uint64) *Log {
	in := &injector{seed: seed, log: Log{Ran: map[string]int{}}, tasks: map[task]int{}}
	s.Inject = in.inject
	return &in.log
}

type injector struct {
	seed uint64

	mu    sync.Mutex
	log   Log
	tasks map[task]int // how many there have been
}

type task struct {
	rdd       weak.Pointer[dag.RDD] // so that lineage is freed as it is without faults
	partition int
}

func (in *injector) inject(a dag.Attempt) dag.Fault {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.log.Attempts++
	in.log.Ran[a.Name]++
	if a.Second {
		return dag.NoFault
	}
	if a.RDD == nil {
		if a.Number == 1 && in.dice(a, 0, 0).IntN(8) == 0 {
			in.log.Failures++
			return dag.FailEarly
		}
		return dag.NoFault
	}

	id := task{weak.Make(a.RDD), a.Partition}
	if a.Number == 1 {
		if in.tasks[id]++; in.tasks[id] > 1 {
			in.log.Recomputed++
		}
	}
	dice := in.dice(a, a.RDD.Depth(), in.tasks[id])
	// Were recovery to cause losses of its own, its cost would be exponential in depth.
	if in.tasks[id] == 1 && dice.IntN(4) == 0 {
		in.lose(a.RDD, dice.Uint64())
	}
	switch roll := dice.IntN(16); {
	case roll < 2 && a.Number < dag.MaxAttempts-1: // which leaves one for a real failure
		in.log.Failures++
		return []dag.Fault{dag.FailEarly, dag.FailLate}[roll]
	case roll == 2:
		in.log.Stragglers++
		return dag.Straggle
	case roll == 3:
		in.log.Duplicates++
		return dag.Duplicate
	}
	return dag.NoFault
}

func (in *injector) dice(a dag.Attempt, depth, run int) *rand.Rand {
	name := fnv.New64a()
	_, _ = name.Write([]byte(a.Name)) // a hash does not fail
	key := name.Sum64()
	for _, part := range []int{depth, a.Partition, run, a.Number} {
		key = rand.NewPCG(key, uint64(part)).Uint64()
	}
	return rand.New(rand.NewPCG(in.seed, key))
}

// lose follows one path up from r, and takes up to three partitions from one of the
// RDDs on it that have any.
func (in *injector) lose(r *dag.RDD, seed uint64) {
	const reach = 32
	dice := rand.New(rand.NewPCG(seed, 0))
	var victims []*dag.RDD
	for range reach {
		if len(r.Kept()) > 0 {
			victims = append(victims, r)
		}
		parents := r.Parents()
		if len(parents) == 0 {
			break
		}
		r = parents[dice.IntN(len(parents))]
	}
	if len(victims) == 0 {
		return
	}
	victim := victims[dice.IntN(len(victims))]
	for range 1 + dice.IntN(3) {
		if kept := victim.Kept(); len(kept) > 0 && victim.Lose(kept[dice.IntN(len(kept))]) {
			in.log.Losses++
		}
	}
}
