package files

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/internal/publish"
	"github.com/rddc/rddc/runtime/table"
)

// A version is what some files were when a dataset divided them into partitions. A job
// that saves over its input and then reads the same dataset again would otherwise cut
// the new files at the places of the old.
type version struct {
	files      []table.File
	identities []string
	checked    atomic.Uint64 // publish.Commits when they were last seen unchanged
}

func versionOf(files []table.File) *version {
	v := &version{files: files}
	v.checked.Store(publish.Commits())
	for _, file := range files {
		v.identities = append(v.identities, identity(file))
	}
	return v
}

func identity(file table.File) string {
	info, err := os.Stat(file.Path)
	if err != nil {
		return ""
	}
	return table.Identity(info)
}

// check looks at the files only if something has been saved since it last did.
func (v *version) check() error {
	commits := publish.Commits()
	if commits == v.checked.Load() {
		return nil
	}
	for i, file := range v.files {
		if identity(file) != v.identities[i] {
			return fmt.Errorf("%s was replaced after this dataset first read it; "+
				"call Read again for the new rows, or Checkpoint before saving to keep the old", file.Path)
		}
	}
	v.checked.Store(commits)
	return nil
}
