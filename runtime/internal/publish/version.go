package publish

import (
	"fmt"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/table"
)

// A Version is what some files were when a dataset divided them into partitions. A job
// that saves over its input and then reads the same dataset again would otherwise cut
// the new files at the places of the old.
type Version struct {
	files      []table.File
	identities []string
	checked    atomic.Uint64 // Commits when they were last seen unchanged
}

// VersionOf returns the files as they are now.
func VersionOf(files []table.File) *Version {
	v := &Version{files: files}
	v.checked.Store(Commits())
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
	commits := Commits()
	if commits == v.checked.Load() {
		return "", false
	}
	for i, file := range v.files {
		if identity(file) != v.identities[i] {
			return file.Path, true
		}
	}
	v.checked.Store(commits)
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
