package store

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/table"
)

const (
	// One task loads about this many rows, so that few blocks are left part empty.
	taskRows = 16 * column.MaxBatchRows

	// A block ends early when its values reach this size, or less under a low memory limit.
	maxBlockBytes = 256 << 20
)

// load encodes all of a source into the file. It asks for scratch space if the rows
// must change places.
func load(ctx context.Context, file io.Writer, scratch Scratch, t *table.Table, source table.Source, each table.ForEach) error {
	stored, parts := withLeaves(t)
	source = leafSource{table.WithParts(source, t.Fields), parts}
	l := &loading{ctx: ctx, table: stored, fields: stored.Readable(), source: source, each: each, out: &fileWriter{file: file}}
	if t.Arranged() {
		return l.arranged(scratch)
	}
	tasks := l.tasks()
	segments := make([][]segment, tasks)
	err := each(tasks, func(task int) error {
		blocks := l.newBlockWriter()
		if err := l.read(task, tasks, l.fields, l.out, blocks.add); err != nil {
			return err
		}
		blocks.endBlock()
		segments[task] = blocks.segments
		return nil
	})
	if err != nil {
		return err
	}
	return l.finish(slices.Concat(segments...), nil)
}

// A loading is what the tasks of one load share.
type loading struct {
	ctx    context.Context
	table  *table.Table
	fields []int // the readable ones
	source table.Source
	each   table.ForEach
	out    *fileWriter
}

// tasks returns how many tasks read the source.
func (l *loading) tasks() int {
	rows := int(l.source.EstimateRows())
	return min(l.source.Partitions(), max(1, min(4, rows/column.MaxBatchRows), rows/taskRows))
}

// read shows a task's share of the source to visit, which writes to out.
func (l *loading) read(task, tasks int, fields []int, out *fileWriter, visit func(*column.Cursor)) error {
	partitions := l.source.Partitions()
	for partition := task * partitions / tasks; partition < (task+1)*partitions/tasks; partition++ {
		err := table.Windows(l.source, partition, fields, func(c *column.Cursor) bool {
			visit(c)
			return l.ctx.Err() == nil
		})
		if err = cmp.Or(err, context.Cause(l.ctx), out.failure()); err != nil {
			return err
		}
	}
	return nil
}

// finish ends the file. Buckets, if any, are as in the trailer.
func (l *loading) finish(directory []segment, buckets []int64) error {
	end := trailer{directory: l.out.write(mem.Bytes(directory)), buckets: l.out.write(mem.Bytes(buckets))}
	for block := range slices.Chunk(directory, len(l.table.Fields)) {
		end.rows += int64(block[0].rows)
	}
	l.out.write(mem.Bytes([]trailer{end}))
	return l.out.flush()
}

func (l *loading) newBlockWriter() *blockWriter {
	most := maxBlockBytes / spill.In(l.ctx).Parts(maxBlockBytes*3/2)
	return &blockWriter{most: most, writer: segmentWriter{codeWriter: codeWriter{out: l.out}}, table: l.table, fields: l.fields, columns: make([]encoder, len(l.fields))}
}
