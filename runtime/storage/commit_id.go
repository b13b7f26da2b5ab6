package storage

import (
	"strings"
	"time"
)

// A commit in steps has an ID. It names its journal, and is in the name of each file that it adds.

const idSeconds = "20060102T150405"

// NewCommitID returns one that sorts by the time at which its write began.
func NewCommitID(began time.Time) string {
	return strings.Replace(began.UTC().Format(idSeconds+".000000"), ".", "", 1) + RandomName()[:6]
}

// CommitAge reports how long ago the write began whose ID starts a text, if one does.
func CommitAge(id string) (age time.Duration, ok bool) {
	began, err := time.Parse(idSeconds, id[:min(len(id), len(idSeconds))])
	return time.Since(began), err == nil
}

// Abandoned is the age at which a commit is taken for that of a job that was killed.
const Abandoned = 24 * time.Hour

// isRecentStep reports whether the commit that added a file may still go on.
func isRecentStep(f File) bool {
	id, named := strings.CutPrefix(Base(f.Path), "part-")
	if !named {
		return false
	}
	age, ok := CommitAge(id)
	return ok && age <= Abandoned
}
