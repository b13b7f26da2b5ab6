// Package fileset tells a reader that this process has replaced the files which it divided
// into partitions. It stands apart from package publish, so that a job which only reads
// need not import that.
package fileset

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/internal/travel"
	"github.com/rddc/rddc/runtime/table"
)

var commits atomic.Uint64

// NoteCommit says that the process may have replaced some files.
func NoteCommit() { commits.Add(1) }

// A Version is what some files were when a dataset divided them into partitions. A job
// that saves over its input and then reads the same dataset again would otherwise cut
// the new files at the places of the old.
type Version struct {
	files      []table.File
	identities []string
	checked    atomic.Uint64 // the commits when they were last seen unchanged
}

// VersionOf returns the files as they are now.
func VersionOf(files []table.File) *Version {
	v := &Version{files: files}
	v.checked.Store(commits.Load())
	for _, file := range files {
		v.identities = append(v.identities, identity(file))
	}
	return v
}

func identity(file table.File) string {
	version, _ := file.Version() // one that is gone has none
	return version
}

// Replaced returns the path of a file that is not what it was. It looks at the files
// only if something has been saved since it last did.
func (v *Version) Replaced() (path string, found bool) {
	latest := commits.Load()
	if latest == v.checked.Load() {
		return "", false
	}
	for i, file := range v.files {
		if identity(file) != v.identities[i] {
			return file.Path, true
		}
	}
	v.checked.Store(latest)
	return "", false
}

// Check returns the error of a dataset whose files have been replaced, or nil.
func (v *Version) Check() error {
	if path, replaced := v.Replaced(); replaced {
		return fmt.Errorf("%s was replaced after this dataset first read it; "+
			"read it again for the new rows, or Checkpoint before saving to keep the old", path)
	}
	return nil
}

// Pack implements travel.Traveller. Only the process that saves knows when to look at the
// files, so it does before it sends a task. The copy only tells one version from another.
func (v *Version) Pack() (travel.Luggage, error) { return sentVersion(v.identities), v.Check() }

type sentVersion []string

func (sentVersion) Unpack(context.Context) (any, error) { return new(Version), nil }
