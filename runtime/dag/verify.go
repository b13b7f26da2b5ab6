package dag

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// checks are what must still hold when a job ends, or else its results are not to be trusted.
type checks struct {
	mu    sync.Mutex
	byKey map[any]func() func() error
}

// Verify has the job fail at its end if a check does. It is for memory that tasks share and
// that must not change, and is too large for each task to look at. The first call with a key
// begins the check, and others wait for that.
func (t *Task) Verify(key any, begin func() (check func() error)) {
	c := t.job.ownChecks()
	c.mu.Lock()
	if c.byKey[key] == nil {
		c.byKey[key] = sync.OnceValue(begin)
	}
	begun := c.byKey[key]
	c.mu.Unlock()
	begun()
}

func (s *shared) ownChecks() *checks {
	if s.checks.Load() == nil {
		s.checks.CompareAndSwap(nil, &checks{byKey: map[any]func() func() error{}})
	}
	return s.checks.Load()
}

// verified returns the error of a job whose tasks have ended, or else that of a check.
func (s *shared) verified(err error) error {
	c := s.checks.Load()
	if err != nil || c == nil {
		return err
	}
	var errs []error
	for begun := range maps.Values(c.byKey) {
		if err := begun()(); err != nil {
			errs = append(errs, err)
		}
	}
	if errs == nil {
		return nil
	}
	return slices.MinFunc(errs, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
}
