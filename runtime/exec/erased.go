package exec

import (
	"reflect"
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

func arrayOf[R any](rows []R) array {
	return newFlat((*R)(nil), *(*[]AnyRow)(unsafe.Pointer(&rows)), func(into, rows wire.Rows, moves []hash.Move) {
		to, from := unsafe.Slice((*R)(into.At), into.Len), unsafe.Slice((*R)(rows.At), rows.Len)
		for _, m := range moves {
			to[m.To] = from[m.From]
		}
	})
}

func newFlat(pointer any, rows []AnyRow, move mover) array {
	return holding(&flat{rows: wire.Rows{Shape: shape.Of(reflect.TypeOf(pointer).Elem())}, mover: move}, rows)
}

// holding returns the array of some rows, which have the type of those in another.
func holding(like array, rows []AnyRow) array {
	a := like.(*flat)
	return &flat{wire.Rows{Shape: a.rows.Shape, At: unsafe.Pointer(unsafe.SliceData(rows)), Len: len(rows)}, cap(rows), a.mover}
}

// rowsOf undoes arrayOf.
func rowsOf[R any](a array) []R { return unsafe.Slice((*R)(a.(*flat).rows.At), a.(*flat).rows.Len) }

// A stride finds the rows of an array that is in memory.
type stride struct {
	first unsafe.Pointer
	size  int
}

func strideOf(a array) stride { return stride{a.(*flat).rows.At, a.rowSize()} }

// at does not check that there is such a row.
func (s stride) at(i int) *AnyRow { return (*AnyRow)(unsafe.Add(s.first, i*s.size)) }
