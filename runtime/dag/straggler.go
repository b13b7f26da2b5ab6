package dag

import (
	"slices"
	"sync"
	"time"
)

const (
	patience = 10 * time.Second // no shorter task is a straggler
	recheck  = time.Second
)

// A pace is how long a job's attempts at the partitions of one RDD have taken.
type pace struct {
	mu        sync.Mutex
	started   int
	durations []time.Duration
}

func (j *Job) pace(r *RDD) *pace {
	p, ok := j.paces.Load(r)
	if !ok {
		p, _ = j.paces.LoadOrStore(r, new(pace))
	}
	return p.(*pace)
}

func (p *pace) begun() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started++
}

func (p *pace) ended(took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.durations = append(p.durations, took)
}

// straggles reports whether an attempt that has run for so long does.
func (p *pace) straggles(running time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	limit, applies := StragglesAfter(p.durations, p.started)
	return applies && running >= limit
}

// StragglesAfter returns how long a task may run before it gets a second attempt: half as long
// again as the median of those that have ended. That applies once three quarters of all have.
// It sorts the durations.
func StragglesAfter(ended []time.Duration, all int) (limit time.Duration, applies bool) {
	if len(ended) < max(1, all*3/4) {
		return 0, false
	}
	slices.Sort(ended)
	return max(patience, ended[len(ended)/2]*3/2), true
}

// watch calls second if the task straggles while a worker is idle. A short task pays
// only for a timer. Call stop once the task's context has ended.
func (p *pace) watch(t *Task, second func()) (stop func()) {
	var watcher sync.WaitGroup
	watcher.Add(1)
	timer := time.AfterFunc(patience, func() {
		defer watcher.Done()
		for !p.straggles(t.running()) || !t.job.scheduler.workers.hasIdle() {
			select {
			case <-time.After(recheck):
			case <-t.Context().Done():
				return
			}
		}
		second()
	})
	return func() {
		if !timer.Stop() {
			watcher.Wait()
		}
	}
}
