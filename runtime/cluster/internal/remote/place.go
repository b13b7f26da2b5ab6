package remote

import (
	"iter"
	"slices"

	"github.com/rddc/rddc/runtime/dag"
)

// This file decides where partitions are computed.

// One task that reads no more than this costs less than the round trip to a worker.
const slightBytes = 4 << 20

// isSlight reports whether an RDD is one small task, which reads only what has been shuffled.
// The driver runs those itself: they are the last merge of most jobs.
func (d *Driver) isSlight(r *dag.RDD) bool {
	bytes, slight := d.inputBytes(r)
	return r.Status().Partitions == 0 || slight && r.Status().Partitions == 1 && bytes <= slightBytes
}

func (d *Driver) inputBytes(r *dag.RDD) (bytes int64, shuffledOnly bool) {
	for input, status := range reach(r) {
		switch {
		case status.Persisted, len(status.Parents) == 0 && input.Place != dag.Driver && (input == r || !status.Wide):
			return 0, false
		case input == r || !status.Wide:
		case input.Place == dag.Everywhere:
			more, shuffledOnly := d.inputBytes(input)
			if bytes += more; !shuffledOnly {
				return 0, false
			}
		default:
			rec := d.recordOf(input)
			for _, run := range rec.runs(0, rec.size()) {
				if run.piece != nil {
					bytes += run.piece.object.Copy().Size
				}
			}
		}
	}
	return bytes, true
}

// workers returns those that have not been found gone.
func (d *Driver) workers() []Member {
	all := d.Dispatcher.Workers()
	d.mu.Lock()
	defer d.mu.Unlock()
	if left := slices.DeleteFunc(slices.Clone(all), func(m Member) bool { return d.gone[m.ID] }); len(left) > 0 {
		return left
	}
	return all
}

func (d *Driver) noteWorkers(outcome Outcome) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range outcome.Results {
		delete(d.gone, r.Worker.ID)
	}
	for _, id := range outcome.Gone {
		if !d.gone[id] {
			d.Log.Warn("a worker does not answer, so others will rebuild what it had cached", "worker", id)
		}
		d.gone[id] = true
	}
}

func slots(workers []Member) (n int) {
	for _, w := range workers {
		n += w.Slots
	}
	return n
}

// divide makes tasks of partitions. Each task costs a round trip and an object, so there are
// only enough to keep all workers busy to the end. None spans two workers' caches.
func (d *Driver) divide(r *dag.RDD, gaps []Task) (tasks []Task) {
	n, room := 0, slots(d.workers())
	for _, gap := range gaps {
		n += gap.End - gap.First
	}
	wanted := max(room, min(2*room, n/4))
	size, holders := min((n+wanted-1)/wanted, d.MaxPartitions), &search{driver: d, cached: map[*dag.RDD]bool{}}
	for _, gap := range gaps {
		for partition := gap.First; partition < gap.End; partition++ {
			holder := holders.of(r, partition)
			if last := len(tasks) - 1; partition == gap.First || tasks[last].Worker != holder || partition-tasks[last].First == size {
				tasks = append(tasks, Task{First: partition, Worker: holder})
			}
			tasks[len(tasks)-1].End = partition + 1
		}
	}
	return tasks
}

// A search finds the worker that has a partition's nearest cached ancestor.
type search struct {
	driver *Driver
	cached map[*dag.RDD]bool // whether it has such ancestors at all
}

func (s *search) of(r *dag.RDD, partition int) string {
	type place struct {
		rdd       *dag.RDD
		partition int
	}
	met := map[place]bool{}
	for pending := []place{{r, partition}}; len(pending) > 0; pending = pending[1:] {
		at := pending[0]
		if met[at] || !s.leadsToCache(at.rdd) {
			continue
		}
		met[at] = true
		if holder := s.holder(at.rdd, at.partition); holder != "" {
			return holder
		}
		for parent, partition := range narrowParents(at.rdd, at.partition) {
			pending = append(pending, place{parent, partition})
		}
	}
	return ""
}

func (s *search) leadsToCache(r *dag.RDD) bool {
	leads, known := s.cached[r]
	if !known {
		status := r.Status()
		leads = status.Persisted || slices.ContainsFunc(status.Parents, func(parent *dag.RDD) bool { return !parent.Status().Wide && s.leadsToCache(parent) })
		s.cached[r] = leads
	}
	return leads
}

func (s *search) holder(r *dag.RDD, partition int) string {
	if !r.Status().Persisted {
		return ""
	}
	rec := s.driver.recordOf(r)
	rec.mu.Lock()
	holder := rec.holders[partition]
	rec.mu.Unlock()
	s.driver.mu.Lock()
	defer s.driver.mu.Unlock()
	if s.driver.gone[holder] {
		return ""
	}
	return holder
}

// narrowParents guesses which partitions a task reads: one of a union, or else that at the
// same share of each parent. A wrong guess costs only the time to compute it again.
func narrowParents(r *dag.RDD, partition int) iter.Seq2[*dag.RDD, int] {
	return func(yield func(*dag.RDD, int) bool) {
		own, sum := r.Status(), 0
		statuses := make([]dag.Status, len(own.Parents))
		for i, parent := range own.Parents {
			statuses[i] = parent.Status()
			sum += statuses[i].Partitions
		}
		for i, status := range statuses {
			at := partition * status.Partitions / own.Partitions
			if sum == own.Partitions {
				at, partition = partition, partition-status.Partitions
			}
			if !status.Wide && 0 <= at && at < status.Partitions && !yield(own.Parents[i], at) {
				return
			}
		}
	}
}
