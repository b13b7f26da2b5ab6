package rdd

import (
	"iter"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/wire"
)

// Go compiles every method of Dataset, and all that they call, again for each type of row.
// So they only convert to the untyped rows of this file, and leave the work to plain code.

type (
	batches = iter.Seq[wire.Rows]
	emitter = func(wire.Rows) bool
)

// A kind is all that is compiled for a type of row.
type kind interface {
	none() wire.Rows
	// untyped takes an iter.Seq[[]T], and typed gives one.
	untyped(partition any) batches
	typed(batches) any
	// place puts each row at the next place of its bucket.
	place(to, from wire.Rows, buckets []uint16, next []uint32)
	pick(to, from wire.Rows, places []uint32)
}

type kindOf[T any] struct{}

func (kindOf[T]) none() wire.Rows { return wire.RowsOf[T](nil) }

func (kindOf[T]) untyped(partition any) batches {
	return func(yield emitter) { partition.(iter.Seq[[]T])(emitting[T](yield)) }
}

func (kindOf[T]) typed(in batches) any { return typed[T](in) }

func (kindOf[T]) place(to, from wire.Rows, buckets []uint16, next []uint32) {
	place(wire.Slice[T](to), wire.Slice[T](from), buckets, next)
}

func (kindOf[T]) pick(into, rows wire.Rows, places []uint32) {
	to, from := wire.Slice[T](into), wire.Slice[T](rows)
	for i, place := range places {
		to[i] = from[place]
	}
}

//go:noinline
func typed[T any](in batches) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		in(func(rows wire.Rows) bool { return yield(wire.Slice[T](rows)) })
	}
}

//go:noinline
func emitting[T any](emit emitter) func([]T) bool {
	shape := wire.RowsOf[T](nil).Shape
	return func(rows []T) bool {
		return emit(wire.Rows{Shape: shape, At: unsafe.Pointer(unsafe.SliceData(rows)), Len: len(rows)})
	}
}

// A buffer is rows, with room for more.
type buffer struct {
	wire.Rows
	room int
}

func newBuffer(like wire.Rows, room int) buffer {
	const worthASlab = 2 << 20 // for a type with pointers, of which a job has few such arrays
	if !like.Shape.Plain() && room*int(like.Shape.Size) < worthASlab {
		return buffer{wire.Rows{Shape: like.Shape, At: like.Shape.Make(room)}, room}
	}
	return buffer{like.Make(nil, room).Cut(0, 0), room}
}

// resize makes the buffer n rows long. Those that it had stay.
func (b *buffer) resize(like wire.Rows, n int) {
	if n > b.room || b.Shape == nil {
		old := b.Rows
		*b = newBuffer(like, max(n, 2*b.room))
		b.Shape.Copy(b.At, old.At, old.Len)
	}
	b.Len = n
}

func (b *buffer) add(rows wire.Rows) {
	at := b.Len
	b.resize(rows, at+rows.Len)
	b.Shape.Copy(b.Cut(at, b.Len).At, rows.At, rows.Len)
}

// rowAt does not check that there is such a row.
func rowAt(rows wire.Rows, i int) unsafe.Pointer {
	return unsafe.Add(rows.At, uintptr(i)*rows.Shape.Size)
}

// A picker copies some rows of an array. Its result is valid until its next call.
type picker struct {
	kind   kind
	picked buffer
	places []uint32
}

func (p *picker) at(rows wire.Rows, places []uint32) wire.Rows {
	p.picked.Len = 0
	p.picked.resize(rows, len(places))
	p.kind.pick(p.picked.Rows, rows, places)
	return p.picked.Rows
}

func (p *picker) where(rows wire.Rows, wanted func(row int) bool) wire.Rows {
	p.places = p.places[:0]
	for row := range rows.Len {
		if wanted(row) {
			p.places = append(p.places, uint32(row))
		}
	}
	return p.at(rows, p.places)
}
