package exec

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// Cramped returns a run with next to no memory.
func Cramped(t *testing.T, s *dag.Scheduler) *Run {
	run := (&Engine{Scheduler: s, Memory: &spill.Budget{Limit: 200 << 10}, Cache: cachedir.Dir{Path: t.TempDir()}}).NewRun(t.Context())
	t.Cleanup(func() { assert.NoError(t, run.Close()) })
	return run
}

// SetMeetingSizes lets small tables stand for large ones.
func SetMeetingSizes(few, broadcast, share int) (restore func()) {
	before := [...]int{fewRows, broadcastRows, shareRows}
	fewRows, broadcastRows, shareRows = few, broadcast, share
	return func() { fewRows, broadcastRows, shareRows = before[0], before[1], before[2] }
}
