package stream

import (
	"fmt"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream/internal/checkpoint"
	"github.com/rddc/rddc/runtime/stream/internal/codec"
)

// Rows reach a checkpoint as they reach any output: tasks encode them and have no other
// effect, and the driver writes the chunks in order. They come back a task for each file.

type chunks = rdd.Dataset[checkpoint.Chunk]

const (
	batchRows  = 1024
	chunkBytes = 256 << 10
)

// A chunker cuts encoded rows into chunks.
type chunker struct {
	codec.Encoder
	rows int64
	done []checkpoint.Chunk
}

func (c *chunker) endRow() {
	if c.rows++; len(c.Data) >= chunkBytes {
		c.done = append(c.done, checkpoint.Chunk{Data: c.Data, Rows: c.rows})
		c.Data, c.rows = make([]byte, 0, chunkBytes+chunkBytes/16), 0
	}
}

func (c *chunker) finish() []checkpoint.Chunk {
	return append(c.done, checkpoint.Chunk{Data: c.Data, Rows: c.rows})
}

// derive defines a dataset with a partition for each of d's, of what compute emits for its rows.
func derive[T, U any](d rdd.Dataset[T], name string, compute func(row T, emit func([]U) bool) error) rdd.Dataset[U] {
	in := rdd.Narrow(d)
	return rdd.Define(d.Ctx(), rdd.Definition[U]{
		Name:         name,
		Dependencies: []rdd.Dependency{in},
		Compute: func(t *rdd.Task, emit func([]U) bool) error {
			for row := range in.Read(t, t.Partition()) {
				if err := compute(row, emit); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

// decoded returns the rows of a checkpoint's files.
func decoded[T any](s *Stream, files []checkpoint.File, get func(*codec.Decoder, *T)) rdd.Dataset[T] {
	folder := s.folder
	return rdd.Define(s.c, rdd.Definition[T]{
		Name:       "stream.Restore",
		Partitions: func() (int, error) { return len(files), nil },
		Compute: func(t *rdd.Task, emit func([]T) bool) error {
			file := files[t.Partition()]
			chunk, err := folder.Read(file)
			if err != nil {
				return exec.Classify(err)
			}
			d, rows := codec.Decoder{Data: chunk.Data}, make([]T, min(chunk.Rows, batchRows))
			for left := chunk.Rows; left > 0; left -= int64(len(rows)) {
				rows = rows[:min(left, batchRows)]
				for i := range rows {
					get(&d, &rows[i])
				}
				if d.Err != nil {
					return fmt.Errorf("%s: %w", file.Name, d.Err)
				}
				if !emit(rows) {
					break
				}
			}
			return nil
		},
	})
}

// union is rdd's, but takes no datasets too.
func union[T any](c *rdd.Ctx, all []rdd.Dataset[T]) rdd.Dataset[T] {
	if len(all) == 0 {
		return rdd.Parallelize[T](c, nil)
	}
	return all[0].Union(all[1:]...)
}

// Small files are read together, in this many partitions or in those of about this size.
const (
	fewPartitions  = 8
	partitionBytes = 16 << 20
)

func coalesced[T any](d rdd.Dataset[T], bytes int64) rdd.Dataset[T] {
	return d.Coalesce(int(max(fewPartitions, bytes/partitionBytes)))
}
