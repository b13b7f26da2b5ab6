// Package jobtest runs drivers in the tests of libraries, as they stand and uncompiled.
package jobtest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag/faults"
	"github.com/rddc/rddc/runtime/rdd"
)

// Run calls a driver in a job of its own. The session may be nil.
func Run(t require.TestingT, session *rdd.Session, driver func(*rdd.Ctx)) {
	f := func(c *rdd.Ctx, _ struct{}) (struct{}, error) { driver(c); return struct{}{}, nil }
	job := rdd.NewJob(f)
	job.Bind(f, nil)
	_, err := job.Run(context.Background(), session, struct{}{})
	require.NoError(t, err)
}

// UnderFaults requires that a driver gives the very same result under each of some seeded
// schedules of faults, and with any number of workers.
func UnderFaults(t *testing.T, schedules uint64, driver func(*rdd.Ctx) any) {
	var want any
	Run(t, nil, func(c *rdd.Ctx) { want = driver(c) })
	losses := 0
	for seed := range schedules {
		session := rdd.NewSession(rdd.WithWorkers([]int{1, 2, 7}[seed%3]))
		log := faults.Inject(session.Engine().Scheduler, seed)
		Run(t, session, func(c *rdd.Ctx) { require.Equal(t, want, driver(c), "seed %d", seed) })
		losses += log.Losses
	}
	require.Positive(t, losses)
}

// Must returns the result of an action that must not fail.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// ErrorOf returns the error of an action.
func ErrorOf[T any](_ T, err error) error { return err }
