package publish

import (
	"context"

	"github.com/rddc/rddc/runtime/internal/travel"
)

// Pack implements travel.Traveller. Only the process that saves knows when to look at the
// files, so it does before it sends a task. The copy only tells one version from another.
func (v *Version) Pack() (travel.Luggage, error) { return sentVersion(v.identities), v.Check() }

type sentVersion []string

func (sentVersion) Unpack(context.Context) (any, error) { return new(Version), nil }
