package dag

import "context"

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
	if err, failed := j.failures.Load(s); failed {
		return err.(error)
	}
	err := take()
	if err != nil && j.ctx.Err() == nil {
		j.failures.Store(s, err)
	}
	return err
}

func (s step) claim() (ended <-chan struct{}, mine bool) {
	states.Lock()
	defer states.Unlock()
	st := &s.rdd.state
	if ended, taken := st.busy[s.partition]; taken {
		return ended, false
	}
	if st.busy == nil {
		st.busy = map[int]chan struct{}{}
	}
	st.busy[s.partition] = make(chan struct{})
	return nil, true
}

func (s step) end() {
	states.Lock()
	defer states.Unlock()
	close(s.rdd.state.busy[s.partition])
	delete(s.rdd.state.busy, s.partition)
}
