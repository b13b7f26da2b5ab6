package publish

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/rddc/rddc/runtime/internal/fileset"
	"github.com/rddc/rddc/runtime/storage"
)

// Commit publishes the closed files. It asks choose which of a folder's existing files
// they replace, and touches no others.
func (o *Output) Commit(choose func(existing []string) ([]string, error)) error {
	if err := o.closing.Wait(); err != nil {
		return err
	}
	existing, err := o.Existing() // they may have changed while the job ran
	if err != nil {
		return err
	}
	replaced, err := choose(existing)
	if err == nil && o.disk != nil {
		err = o.disk.refuseLinks(replaced)
	}
	if err != nil {
		return err
	}
	defer fileset.NoteCommit()
	journals := 0
	if !o.single {
		if journals, err = o.recover(replaced); err != nil {
			return err
		}
	}
	// A journal that stays may name files that are gone, and would hide new ones of those names.
	if o.disk != nil && journals == 0 {
		var added []string
		for _, file := range o.files {
			added = append(added, file.plain)
		}
		if done, err := o.disk.commitAtOnce(added, replaced); done || err != nil {
			return err
		}
	}
	if len(o.files) <= 1 && len(replaced) == 0 {
		return o.eachFile(storage.Writer.Commit)
	}
	return o.commitInSteps(replaced)
}

func (o *Output) commitInSteps(replaced []string) error {
	top := storage.JournalFolder(o.path)
	adding := storage.Journal{System: o.system, Folder: top, ID: o.id}
	removing := adding
	for _, file := range o.files {
		adding.Hidden = append(adding.Hidden, below(top, o.at(file.unique)))
	}
	for _, name := range replaced {
		removing.Hidden = append(removing.Hidden, below(top, o.at(name)))
	}
	if err := adding.Store(); err != nil {
		return err
	}
	if err := o.eachFile(storage.Writer.Commit); err != nil {
		return errors.Join(err, adding.Finish())
	}
	// If this fails it may still have happened, so neither set of files can be removed.
	if err := removing.Store(); err != nil {
		return err
	}
	if err := removing.Finish(); err != nil {
		return fmt.Errorf("the output is written, but other programs will also see some of the files that it replaces: %w", err)
	}
	if o.disk != nil {
		removeEmptied(o.path, replaced)
	}
	return nil
}

// recover removes what killed commits have hidden. A younger journal may be that of a live
// job, and stays unless all that it hides lies beside files that are being replaced.
// It returns how many stay.
func (o *Output) recover(replaced []string) (left int, err error) {
	top := storage.JournalFolder(o.path)
	journals, err := storage.Journals(o.system, top)
	if len(journals) == 0 {
		return 0, err
	}
	ours := map[string]bool{}
	for _, name := range replaced {
		ours[path.Dir(below(top, o.at(name)))] = true
	}
	for _, j := range journals {
		if age, known := storage.CommitAge(j.ID); known && age > storage.Abandoned || !slices.ContainsFunc(j.Hidden, func(name string) bool { return !ours[path.Dir(name)] }) {
			if err := j.Finish(); err != nil {
				return 0, err
			}
		} else {
			left++
		}
	}
	return left, nil
}
