package watch

import (
	"context"
	"errors"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/table"
)

// A listener is told what a scheduler does, from any goroutine.
type listener struct {
	started, ended func(dag.Attempt)
	decided        func(rdd, decision string)
}

// listen adds a listener to any that an engine has.
func listen(engine *exec.Engine, l listener) {
	s := engine.Scheduler
	started, observe, decided := s.Started, s.Observe, s.Decided
	s.Started = func(a dag.Attempt) {
		if l.started(a); started != nil {
			started(a)
		}
	}
	s.Observe = func(a dag.Attempt) error {
		if l.ended(a); observe != nil {
			return observe(a)
		}
		return nil
	}
	s.Decided = func(rdd, decision string) {
		if l.decided(rdd, decision); decided != nil {
			decided(rdd, decision)
		}
	}
}

// onSkipped calls f with the number of rows that each table passes over. They are still
// reported as they would have been.
func onSkipped(engine *exec.Engine, f func(rows int64)) {
	report := engine.ObserveSkipped
	if report == nil {
		report = exec.PrintSkipped
	}
	engine.ObserveSkipped = func(s table.Skipped) {
		f(s.Bad + s.Empty)
		report(s)
	}
}

// cancelled reports whether an attempt ended because its result was no longer wanted.
func cancelled(a dag.Attempt) bool { return errors.Is(a.Err, context.Canceled) }
