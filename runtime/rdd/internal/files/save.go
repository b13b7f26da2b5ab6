package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/publish"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/record"
)

// An Encoding is how rows become files. Its functions are called by many tasks at once.
type Encoding[T any] struct {
	Extension string
	// Write writes a whole file.
	Write func(w io.Writer, batches iter.Seq[[]T]) error
	// Join makes one file of several that Write wrote.
	Join func(w io.Writer, parts []publish.Part) error
}

// Save writes the partitions of d side by side, and publishes them together.
func Save[T any](d rdd.Dataset[T], path string, e Encoding[T]) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("saving %s: %w", path, err)
		}
	}()
	out, err := publish.Begin(path, e.Extension)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	input := rdd.Narrow(d)
	parts, err := rdd.Define(d.Ctx(), rdd.Definition[publish.Part]{
		Name:         "Save " + path,
		Dependencies: []rdd.Dependency{input},
		Compute: func(t *rdd.Task, emit func([]publish.Part) bool) error {
			part, err := out.Stage(func(w io.Writer) error { return e.Write(w, input.Batches(t, t.Partition())) })
			if err == nil {
				emit([]publish.Part{part})
			}
			return exec.Classify(err)
		},
	}).Collect()
	if err != nil {
		return err
	}
	ctx := d.Ctx().Context()
	if len(parts) == 0 || out.Single() && len(parts) > 1 {
		part, err := out.Stage(func(w io.Writer) error {
			if len(parts) == 0 { // a file with no rows still has the columns
				return e.Write(w, func(func([]T) bool) {})
			}
			return e.Join(stoppable{ctx, w}, parts)
		})
		if err != nil {
			return err
		}
		parts = []publish.Part{part}
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return out.Commit(parts)
}

// A stoppable writer fails once its context has ended.
type stoppable struct {
	ctx context.Context
	to  io.Writer
}

func (s stoppable) Write(b []byte) (int, error) {
	if err := context.Cause(s.ctx); err != nil {
		return 0, err
	}
	return s.to.Write(b)
}

// Concatenate returns the Join of files that begin with a header of the given length.
func Concatenate(header int) func(io.Writer, []publish.Part) error {
	return func(w io.Writer, parts []publish.Part) error {
		for i, part := range parts {
			skip := int64(min(i, 1) * header)
			err := WithPart(part, func(file io.ReaderAt, size int64) error {
				_, err := io.Copy(w, io.NewSectionReader(file, skip, size-skip))
				return err
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// WithPart opens a part for a Join to read.
func WithPart(part publish.Part, read func(file io.ReaderAt, size int64) error) error {
	file, err := os.Open(string(part))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return read(file, info.Size())
}

// ByColumns shows batches of structs to write as columns, a window of rows at a time.
func ByColumns[T any](batches iter.Seq[[]T], columns []record.Column, write func(values []record.Values, rows int) error) error {
	values := make([]record.Values, len(columns))
	for batch := range batches {
		for rows := range slices.Chunk(batch, column.Window) {
			if err := record.Gather(values, columns, rows); err != nil {
				return err
			}
			if err := write(values, len(rows)); err != nil {
				return err
			}
		}
	}
	return nil
}
