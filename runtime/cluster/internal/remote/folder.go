package remote

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/storage"
)

// A job's folder has a mark for as long as the job goes on. Its attempt is the job's epoch.
const markName = "running"

func markOf(job Job) scratch.Copy { return scratch.Copy{Name: markName, Attempt: job.Epoch} }

// Begin returns the epoch of the job that has a folder, and marks it for a new one if none has.
func Begin(store *scratch.Store) (epoch string, rejoined bool, err error) {
	marks, err := store.Copies(markName + ".")
	if err != nil || len(marks) > 0 {
		return cmp.Or(marks...).Attempt, true, err
	}
	epoch = storage.RandomName()
	return epoch, false, store.Mark(markOf(Job{Epoch: epoch}))
}

// KeepMark puts back a mark that has been deleted.
func KeepMark(store *scratch.Store, job Job) error {
	if there, err := hasMark(store, job); there || err != nil {
		return err
	}
	return store.Mark(markOf(job))
}

func hasMark(store *scratch.Store, job Job) (bool, error) {
	_, err := store.System.Stat(store.Path(markOf(job)))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// End removes a job's folder. The mark goes first, so that no driver rejoins what is left.
// Those of a failed job's commits stay, as it is likely to be started again.
func End(store *scratch.Store, job Job, failed bool) error {
	if err := store.Remove(markOf(job)); err != nil {
		return err
	}
	copies, err := store.Copies("")
	if err == nil {
		err = store.Remove(slices.DeleteFunc(copies, func(c scratch.Copy) bool { return failed && strings.HasPrefix(c.Name, commitPrefix) })...)
	}
	if err == nil && store.System == storage.Disk {
		_ = os.Remove(store.Folder) // unless somebody has put more there
	}
	return err
}
