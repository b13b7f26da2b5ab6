package dag

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// A pool lends workers. One that comes free goes to the waiting job that has fewest,
// and among equals to each in turn, however many tasks each has waiting.
type pool struct {
	size int

	mu      sync.Mutex
	lent    int
	waiting []*share
}

// A share is one job's part of a pool.
type share struct {
	held    int
	waiters []chan struct{}
}

// acquire waits for a worker. It has none if it fails.
func (p *pool) acquire(ctx context.Context, s *share) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lent < p.size {
		p.lent++
		s.held++
		return nil
	}
	granted := make(chan struct{})
	if s.waiters = append(s.waiters, granted); len(s.waiters) == 1 {
		p.waiting = append(p.waiting, s)
	}
	p.mu.Unlock()
	select {
	case <-granted:
	case <-ctx.Done():
	}
	p.mu.Lock()
	if ctx.Err() == nil {
		return nil
	}
	if i := slices.Index(s.waiters, granted); i < 0 {
		p.passOn(s)
	} else if s.waiters = slices.Delete(s.waiters, i, i+1); len(s.waiters) == 0 {
		p.leave(s)
	}
	return context.Cause(ctx)
}

func (p *pool) release(s *share) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.passOn(s)
}

func (p *pool) passOn(from *share) {
	if from.held--; len(p.waiting) == 0 {
		p.lent--
		return
	}
	to := slices.MinFunc(p.waiting, func(a, b *share) int { return cmp.Compare(a.held, b.held) })
	to.held++
	close(to.waiters[0])
	p.leave(to)
	if to.waiters = to.waiters[1:]; len(to.waiters) > 0 {
		p.waiting = append(p.waiting, to)
	}
}

func (p *pool) leave(s *share) {
	p.waiting = slices.DeleteFunc(p.waiting, func(other *share) bool { return other == s })
}

func (p *pool) hasIdle() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lent < p.size
}
