package store

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"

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
	l := &loading{ctx: ctx, table: t, fields: t.Readable(), source: source, each: each, out: &fileWriter{file: file}}
	if t.Arranged() {
		return l.arranged(scratch)
	}
	tasks := l.tasks()
	segments := make([][]segment, tasks)
	err := each(tasks, func(task int) error {
		blocks := l.newLoader()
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

func (l *loading) newLoader() *loader {
	most := maxBlockBytes / spill.In(l.ctx).Parts(maxBlockBytes*3/2)
	return &loader{most: most, writer: segmentWriter{codeWriter: codeWriter{out: l.out}}, table: l.table, fields: l.fields, columns: make([]encoder, len(l.fields))}
}

// A loader turns the batches of one task into blocks.
type loader struct {
	writer   segmentWriter
	table    *table.Table
	fields   []int
	columns  []encoder
	rows     int // in the block so far
	most     int // bytes of a block
	segments []segment
}

func (l *loader) add(c *column.Cursor) {
	bytes := 8 * l.rows * len(l.columns)
	for i := range l.columns {
		bytes += l.columns[i].strings.size
	}
	if l.rows+c.Len() > column.MaxBatchRows || bytes > l.most {
		l.endBlock()
	}
	for i, field := range l.fields {
		l.columns[i].add(c, i, l.table.Fields[field].Type.Layout())
	}
	l.rows += c.Len()
}

func (l *loader) endBlock() {
	if l.rows == 0 {
		return
	}
	block := slices.Repeat([]segment{{rows: int32(l.rows)}}, len(l.table.Fields))
	for i, field := range l.fields {
		l.columns[i].encode(&block[field], l.table.Fields[field].Type.Layout(), &l.writer)
	}
	l.segments, l.rows = append(l.segments, block...), 0
}

// The file is written in aligned pieces of this size. That lets the system keep it
// in huge pages, which a job maps with a few faults in place of thousands.
const pieceSize = 2 << 20

// A fileWriter appends arrays to a file for many tasks. It keeps its first error.
type fileWriter struct {
	mu      sync.Mutex
	file    io.Writer
	piece   []byte
	written int64
	err     error
}

func (w *fileWriter) write(array []byte) extent {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.append(make([]byte, -w.written&(alignment-1)))
	e := extent{start: w.written, size: int64(len(array))}
	w.append(array)
	return e
}

func (w *fileWriter) append(b []byte) {
	w.written += int64(len(b))
	for len(w.piece)+len(b) >= pieceSize {
		n := pieceSize - len(w.piece)
		w.piece, b = append(w.piece, b[:n]...), b[n:]
		_ = w.flush() // kept in w.err
	}
	w.piece = append(w.piece, b...)
}

func (w *fileWriter) flush() error {
	if w.err == nil {
		_, w.err = w.file.Write(w.piece)
	}
	w.piece = w.piece[:0]
	return w.err
}

func (w *fileWriter) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}
