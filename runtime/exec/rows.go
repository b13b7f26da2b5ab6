package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// A chunkList is the rows of a partition, in chunks so that a task never moves what it
// has written.
type chunkList []array

// The usual length of a chunk.
const chunkRows = 8 * column.Window

// Keep implements dag.Keeper.
func (c chunkList) Keep(t *dag.Task) any { return chunkList(keepAll(spaceOf(t), c)) }

// chunksOf returns the chunks of some partitions.
func chunksOf(partitions ...any) (chunks []array) {
	for _, partition := range partitions {
		chunks = append(chunks, partition.(chunkList)...)
	}
	return chunks
}

// loaded returns all rows of a partition, in windows.
func loaded(partition any) (chunks [][]AnyRow) {
	for _, chunk := range chunksOf(partition) {
		eachWindow(chunk, func(_ int, window array) { chunks = append(chunks, rowsOf[AnyRow](window)) })
	}
	return chunks
}

// divide cuts rows into one or more partitions of a given size.
func divide(chunks []array, size int) (partitions []any) {
	var open []array
	room := size
	for _, chunk := range chunks {
		for chunk.len() > room {
			partitions = append(partitions, chunkList(append(open, chunk.cut(0, room))))
			chunk, open, room = chunk.cut(room, chunk.len()), nil, size
		}
		open, room = append(open, chunk), room-chunk.len()
	}
	return append(partitions, chunkList(open))
}

// given returns the RDD of some partitions that are at hand.
func given(name string, partitions []any) *dag.RDD {
	return &dag.RDD{
		Name:       name,
		Partitions: func(*dag.Job) (int, error) { return len(partitions), nil },
		Compute:    func(_ *dag.Task, i int) (any, error) { return partitions[i], nil },
	}
}

// A Reader steps through the input of a stage whose source is an exchange.
type Reader[R any] struct {
	Rows []R // at most a window of them
	in   reader
}

type reader struct {
	chunks []array
	at     int   // in the first chunk
	spare  array // for rows from a file
}

// NewReader returns the task's reader.
func NewReader[R any](t *Task) *Reader[R] { return &Reader[R]{in: reader{chunks: t.input.(chunkList)}} }

func readerOf[R any](partition any) *Reader[R] {
	return &Reader[R]{in: reader{chunks: partition.(chunkList)}}
}

// Next moves to the next rows.
func (r *Reader[R]) Next() bool { return r.in.nextInto((*[]AnyRow)(unsafe.Pointer(&r.Rows))) }

func (r *reader) nextInto(window *[]AnyRow) bool {
	rows := r.next()
	if rows != nil {
		*window = rowsOf[AnyRow](rows)
	}
	return rows != nil
}

func (r *reader) next() array {
	for len(r.chunks) > 0 && r.at == r.chunks[0].len() {
		r.chunks, r.at = r.chunks[1:], 0
	}
	if len(r.chunks) == 0 {
		return nil
	}
	window := r.chunks[0].cut(r.at, min(r.at+column.Window, r.chunks[0].len()))
	r.at += window.len()
	if k, ok := window.(kept); ok && k.block.Filed() {
		if r.spare == nil {
			r.spare = k.make(column.Window)
		}
		return r.spare.read(k.block, k.start, k.end)
	}
	return window.load()
}

// Burst is the number of rows at each multiple of which a stage calls Flush within a
// batch, if one row of its input can make any number.
const Burst = 4 * column.Window

// A Writer collects the rows that a task writes. The stage appends to Rows, and
// calls Flush after each batch of its input.
type Writer[R any] struct {
	Rows []R
	out  writer
}

type writer struct {
	task    *Task
	empty   array
	memory  *mem.Arena
	chunks  chunkList
	counted int // chunks that are known to the memory limit
	bytes   int // in the others
	heavy   bool
	spare   array // that a drained task fills again and again
}

// NewWriter returns the task's writer.
func NewWriter[R any](t *Task) *Writer[R] {
	return (*Writer[R])(unsafe.Pointer(newWriter(t, arrayOf[R](nil))))
}

func newWriter(t *Task, empty array) *Writer[AnyRow] {
	w := &Writer[AnyRow]{out: writer{task: t, empty: empty, memory: t.memory}}
	if t.memory != nil {
		w.Rows = rowsOf[AnyRow](empty.makeIn(t.memory, 2*column.Window))[:0]
	}
	t.output = func() any { return append(w.out.chunks, holding(empty, w.Rows)) }
	return w
}

// Flush starts a new chunk if another batch might not fit this one.
func (w *Writer[R]) Flush() { w.out.flush((*[]AnyRow)(unsafe.Pointer(&w.Rows))) }

func (w *writer) flush(rows *[]AnyRow) {
	if chunk := holding(w.empty, *rows); w.full(chunk, cap(*rows)) {
		*rows = rowsOf[AnyRow](w.add(chunk))[:0]
	}
}

// Keep is [Task.Keep] for a string of the rows. It needs no copy if Flush hands those over.
func (w *Writer[R]) Keep(s string) string { return w.out.keep(s) }

func (w *writer) keep(s string) string {
	if w.task.drain != nil {
		return s
	}
	return w.task.Keep(s)
}

func (w *writer) full(chunk array, room int) bool {
	rows := chunk.len()
	w.task.Poll()
	if w.task.drain != nil {
		return rows > 0
	}
	w.heavy = w.task.weighsMuch(chunk)
	return w.heavy || rows >= chunkRows || rows >= column.Window/2 && room-rows < column.Window
}

// add returns the next chunk.
func (w *writer) add(chunk array) array {
	if w.task.drain != nil {
		if w.task.drain(chunk); w.spare == nil {
			w.spare = chunk.make(column.Window)
		}
		return w.spare
	}
	w.chunks = append(w.chunks, chunk)
	if w.bytes += chunk.len()*chunk.rowSize() + referred(chunk); w.heavy || w.bytes > uncountedBytes {
		copy(w.chunks[w.counted:], keepAll(spaceOf(w.task.attempt), w.chunks[w.counted:]))
		w.memory, w.counted, w.bytes = nil, len(w.chunks), 0
	}
	return chunk.makeIn(w.memory, min(4*chunk.len(), chunkRows))
}
