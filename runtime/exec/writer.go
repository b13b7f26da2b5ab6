package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/wire"
)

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
	return (*Writer[R])(unsafe.Pointer(newWriter(t, emptyOf[R]())))
}

func newWriter(t *Task, empty array) *Writer[AnyRow] {
	w := &t.writer
	*w = Writer[AnyRow]{out: writer{task: t, empty: empty, memory: t.memory}}
	if t.memory != nil {
		w.Rows = roomFor(empty, t.memory, 2*column.Window)
	} else if t.attempt.Light() {
		w.Rows = roomFor(empty, nil, min(t.rowsToCome(), firstBytes/max(1, empty.rowSize())))
	}
	return w
}

// A light job's writer starts with room for up to so many bytes, which spares it the first doublings.
const firstBytes = 512

// rowsToCome guesses at the most rows that a stage will write from now on.
func (t *Task) rowsToCome() int {
	switch input := t.input.(type) {
	case chunkList:
		return countRows(input)
	case *column.Cursor:
		if input.Counts.Blocks > 0 { // it has been read, for a total
			return 1
		}
	}
	return column.Window
}

func roomFor(like array, memory *mem.Arena, n int) []AnyRow {
	return unsafe.Slice((*AnyRow)(like.memory().Make(memory, n).At), n)[:0]
}

// Flush starts a new chunk if another batch might not fit this one.
func (w *Writer[R]) Flush() { w.out.flush((*[]AnyRow)(unsafe.Pointer(&w.Rows))) }

func (w *writer) flush(rows *[]AnyRow) {
	if w.full(memoryOf(w.empty, *rows), cap(*rows)) {
		*rows = rowsOf[AnyRow](w.add(holding(w.empty, *rows)))[:0]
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

func (w *writer) full(chunk wire.Rows, room int) bool {
	rows := chunk.Len
	w.task.Poll()
	if w.task.drain != nil {
		return rows > 0
	}
	w.heavy = w.task.heavy() || referredBy(chunk) > uncountedBytes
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
