package exec

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// Go compiles a generic function again for each type of row, and a query has many of those.
// But a pointer or a slice is laid out and passed alike whatever it points to. So the
// generic functions of this package only convert to AnyRow, and leave the work to plain ones.

// AnyRow stands for a row of some type, behind a pointer or in a slice. Such a slice has
// its true length and capacity, but cannot be indexed.
type AnyRow struct{}

type mover func(to, from wire.Rows, moves []hash.Move)

// emptyOf returns the one empty array of a type.
func emptyOf[R any]() array {
	if empty := knownEmpty((*R)(nil)); empty != nil {
		return empty
	}
	return newEmpty((*R)(nil), func(into, rows wire.Rows, moves []hash.Move) {
		to, from := unsafe.Slice((*R)(into.At), into.Len), unsafe.Slice((*R)(rows.At), rows.Len)
		for _, m := range moves {
			to[m.To] = from[m.From]
		}
	})
}

var empties sync.Map // of the type of a pointer to a row, to the empty array of those

//go:noinline
func knownEmpty(pointer any) array {
	known, _ := empties.Load(reflect.TypeOf(pointer))
	empty, _ := known.(array)
	return empty
}

//go:noinline
func newEmpty(pointer any, move mover) array {
	empty := &flat{rows: wire.Rows{Shape: shape.Of(reflect.TypeOf(pointer).Elem())}, mover: move}
	empties.Store(reflect.TypeOf(pointer), empty)
	return empty
}

func arrayOf[R any](rows []R) array {
	return holding(emptyOf[R](), *(*[]AnyRow)(unsafe.Pointer(&rows)))
}

// holding returns the array of some rows, which have the type of those in another.
func holding(like array, rows []AnyRow) array {
	return &flat{memoryOf(like, rows), cap(rows), like.(*flat).mover}
}

func memoryOf(like array, rows []AnyRow) wire.Rows {
	return wire.Rows{Shape: like.(*flat).rows.Shape, At: unsafe.Pointer(unsafe.SliceData(rows)), Len: len(rows)}
}

// rowsOf undoes arrayOf.
func rowsOf[R any](a array) []R { return unsafe.Slice((*R)(a.(*flat).rows.At), a.(*flat).rows.Len) }

// RowsAs returns rows as the type that they have.
func RowsAs[R any](rows []AnyRow) []R {
	return unsafe.Slice((*R)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows))
}

// A stride finds the rows of an array that is in memory.
type stride struct {
	first unsafe.Pointer
	size  int
}

func strideOf(a array) stride { return stride{a.(*flat).rows.At, a.rowSize()} }

// at does not check that there is such a row.
func (s stride) at(i int) *AnyRow { return (*AnyRow)(unsafe.Add(s.first, i*s.size)) }
