package remote

import (
	"context"
	"math"

	"golang.org/x/sync/semaphore"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
)

// A gate lets tasks run together only if they want the same package-level variables.
type gate struct {
	door    *semaphore.Weighted // held by the first who waits, so that none passes it
	inside  *semaphore.Weighted
	present string
}

const everybody = math.MaxInt32

func newGate() *gate {
	return &gate{door: semaphore.NewWeighted(1), inside: semaphore.NewWeighted(everybody)}
}

// enter returns once the variables have the values in an object, which it reads under job.
func (g *gate) enter(task, job context.Context, wanted *scratch.Object) (leave func(), err error) {
	if err := g.door.Acquire(task, 1); err != nil {
		return nil, err
	}
	defer g.door.Release(1)
	if name := wanted.Copy().Name; name != g.present {
		encoded, err := wanted.Value(job)
		if err != nil {
			return nil, err
		}
		settings, _, err := ship.Decode(job, encoded.([]byte))
		if err == nil {
			err = g.inside.Acquire(task, everybody)
		}
		if err != nil {
			return nil, err
		}
		for _, s := range settings.([]setting) {
			s.apply()
		}
		g.present = name
		g.inside.Release(everybody)
	}
	return func() { g.inside.Release(1) }, g.inside.Acquire(task, 1)
}
