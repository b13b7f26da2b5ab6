package store

import (
	"io"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
)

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

// A blockWriter turns the batches of one task into blocks.
type blockWriter struct {
	writer   segmentWriter
	table    *table.Table
	fields   []int
	columns  []encoder
	rows     int // in the block so far
	most     int // bytes of a block
	segments []segment
}

func (w *blockWriter) add(c *column.Cursor) {
	bytes := 8 * w.rows * len(w.columns)
	for i := range w.columns {
		bytes += w.columns[i].strings.size
	}
	if w.rows+c.Len() > column.MaxBatchRows || bytes > w.most {
		w.endBlock()
	}
	for i, field := range w.fields {
		w.columns[i].add(c, i, w.table.Fields[field].Type.Layout())
	}
	w.rows += c.Len()
}

func (w *blockWriter) endBlock() {
	if w.rows == 0 {
		return
	}
	block := slices.Repeat([]segment{{rows: int32(w.rows)}}, len(w.table.Fields))
	for i, field := range w.fields {
		w.columns[i].encode(&block[field], w.table.Fields[field].Type.Layout(), &w.writer)
	}
	w.segments, w.rows = append(w.segments, block...), 0
}
