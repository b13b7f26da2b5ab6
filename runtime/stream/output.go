package stream

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/stream/internal/checkpoint"
)

// An Output is a folder that gets each batch's rows exactly once, in a folder such as
// batch=0000000042. That appears whole or not at all.
type Output struct {
	s      *Stream
	folder string
	system storage.System
	marked bool
	next   int64 // the first batch that this process has not saved
}

// The mark is a file with the checkpoint's ID. Batches' numbers mean nothing without it.
const markName = "_rddc-stream"

const batchPrefix = "batch="

// NewOutput declares an output. Its folder must be empty at first, and is the stream's alone.
func NewOutput(s *Stream, name, folder string) *Output {
	out := &Output{s: s, folder: folder}
	s.declare(out, name, fmt.Sprintf("an output to %q", spelling(folder)), need(folder != "", "it needs a folder"))
	return out
}

func (out *Output) record() any { return new(struct{}) }

func (out *Output) check() (err error) {
	if out.system, err = out.s.c.Run().Storage.ForWriting(out.s.c.Context(), out.folder); err != nil {
		return err
	}
	id, err := checkpoint.Get(out.system, storage.Join(out.folder, markName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if out.marked = string(id) == out.s.manifest.ID; out.marked {
		return out.checkBatches()
	}
	name, err := checkpoint.AnyFile(out.system, out.folder)
	if name != "" {
		return fmt.Errorf("%s holds %s, which was not written with this checkpoint; empty it, or choose another folder", out.folder, name)
	}
	return err
}

// checkBatches refuses a batch that the checkpoint has not come to. Its rows would be read
// again, and might be saved under another number.
func (out *Output) checkBatches() error {
	m := &out.s.manifest
	entries, err := out.system.ReadDir(out.folder, batchPrefix)
	if err != nil {
		return err
	}
	slices.SortFunc(entries, func(a, b storage.File) int { return cmp.Compare(a.Path, b.Path) })
	for _, entry := range entries {
		n, err := strconv.ParseInt(strings.TrimPrefix(storage.Base(entry.Path), batchPrefix), 10, 64)
		if err != nil || n < m.Batch || n == m.Batch && m.Begun {
			continue
		}
		if written, err := out.has(entry.Path); written || err != nil {
			return cmp.Or(err, aheadOfCheckpoint(entry.Path))
		}
	}
	return nil
}

func aheadOfCheckpoint(path string) error {
	return fmt.Errorf("%s is there already, so the checkpoint is older than the output; remove it and the later batches", path)
}

func (out *Output) mark() error {
	if out.marked {
		return nil
	}
	return checkpoint.Put(out.system, storage.Join(out.folder, markName), []byte(out.s.manifest.ID))
}

// fileRows is the fewest rows that are worth a file of their own.
const fileRows = 1 << 17

// Save writes the present batch's rows, with a function such as csvio.Save and its options.
// It writes nothing if there are none, or if an earlier attempt at the batch has written
// them. If it fails, so does the batch.
func Save[T, O any](out *Output, rows rdd.Dataset[T], save func(rdd.Dataset[T], string, ...O) error, options ...O) (err error) {
	s := out.s
	if err := s.inBatch("Save"); err != nil {
		return err
	}
	defer func() { _ = s.fail(err) }()
	path := storage.Join(out.folder, fmt.Sprintf("%s%010d", batchPrefix, s.batch.Number))
	if out.next > s.batch.Number {
		return fmt.Errorf("%s is saved twice in one batch; save the Union, or declare another output", out.folder)
	}
	out.next = s.batch.Number + 1
	written, err := out.has(path)
	switch {
	case err != nil:
		return err
	case written && !s.batch.Replayed:
		return aheadOfCheckpoint(path)
	case written && !s.manifest.Amended:
		return nil
	}
	rows = rows.Checkpoint()
	n, err := rows.Count()
	if err != nil || n == 0 && !written {
		return err
	}
	return save(rows.Coalesce(int(n/fileRows)+1), path, options...)
}

// has reports whether a batch's folder has been committed.
func (out *Output) has(path string) (bool, error) {
	root, err := out.system.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	var files []storage.File
	if err == nil {
		files, err = storage.Walk(root)
	}
	if err == nil {
		files, err = storage.Committed(root, files)
	}
	return len(files) > 0, err
}
