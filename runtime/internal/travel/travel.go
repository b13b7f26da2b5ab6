// Package travel is what the runtime's types say about their copies in another process of
// the same program. Only a cluster makes any, and by default they are deep.
//
// A field tagged `travel:"-"` stays behind, and arrives zero or as an empty map. One
// tagged `travel:"unhashed"` arrives, but is no part of what identifies a stage.
package travel

import "context"

// A Traveller is a pointer that sends luggage in its place.
type Traveller interface{ Pack() (Luggage, error) }

// Luggage is copied like any value, and then gives what it stands for. The context is that
// of the run in the process where it arrives.
type Luggage interface {
	Unpack(ctx context.Context) (any, error)
}

// Impure is a pointer through which a task calls the user's code. Unlike rddc's own, that
// may give other rows when it runs again.
type Impure interface{ CallsUsersCode() }

// A Tally is a pointer whose copies are changed by tasks. Each reports to the original.
type Tally interface {
	// Report returns all that has happened to the copy, or nil if that is nothing.
	Report() any
	// Merge takes a report. It may be given the same one again, or an older one.
	Merge(report any)
}
