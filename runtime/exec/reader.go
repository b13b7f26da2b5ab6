package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
)

// A Reader steps through the input of a stage whose source is an exchange.
type Reader[R any] struct {
	Rows []R // at most a window of them
	in   reader
}

type reader struct {
	chunks []array
	at     int // in the first chunk
	spare  spare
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
	return r.spare.load(window)
}
