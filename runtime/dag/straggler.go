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

// straggles reports whether three quarters of the attempts have ended, and one that
// has run for so long has taken half as long again as their median.
func (p *pace) straggles(running time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := len(p.durations)
	if n < max(1, p.started*3/4) {
		return false
	}
	slices.Sort(p.durations)
	return running >= max(patience, p.durations[n/2]*3/2)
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
