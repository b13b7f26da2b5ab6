package dag

import (
	"context"
	"slices"
)

// A step is work on an RDD that serves every job which shares it.
type step struct {
	rdd       *RDD
	partition int // or one of the following
}

const (
	planning = -1 - iota
	gathering
)

// alone calls take when nobody else is taking the step. Failures stay with the job:
// if one gives up, the next takes the step itself. Those who wait hold no worker, and
// a step waits only for steps further up its lineage, so there is no deadlock.
func (j *Job) alone(s step, take func() error) error {
	for {
		if err := context.Cause(j.ctx); err != nil {
			return err
		}
		ended, mine := s.claim()
		if mine {
			break
		}
		select {
		case <-ended:
		case <-j.ctx.Done():
		}
	}
	defer s.end()
	if j.failed.Load() {
		if err, failed := j.failures.Load(s); failed {
			return err.(error)
		}
	}
	err := take()
	if err != nil && j.ctx.Err() == nil {
		j.failures.Store(s, err)
		j.failed.Store(true)
	}
	return err
}

// steps are those of one RDD that some job is taking.
type steps struct {
	taken []int32
	room  [2]int32      // for taken, which seldom needs more
	ended chan struct{} // if anyone waits; closed when one of them ends
}

func (s step) claim() (ended <-chan struct{}, mine bool) {
	s.rdd.state.mu.Lock()
	defer s.rdd.state.mu.Unlock()
	all := &s.rdd.state.steps
	if all.taken == nil {
		all.taken = all.room[:0]
	}
	if !slices.Contains(all.taken, int32(s.partition)) {
		all.taken = append(all.taken, int32(s.partition))
		return nil, true
	}
	if all.ended == nil {
		all.ended = make(chan struct{})
	}
	return all.ended, false
}

func (s step) end() {
	s.rdd.state.mu.Lock()
	defer s.rdd.state.mu.Unlock()
	all := &s.rdd.state.steps
	last := len(all.taken) - 1
	all.taken[slices.Index(all.taken, int32(s.partition))] = all.taken[last]
	if all.taken = all.taken[:last]; all.ended != nil {
		close(all.ended)
		all.ended = nil
	}
}
