// Package wire turns rows of any Go type into bytes and back, for the program that
// wrote them. Rows go as they lie in memory, followed by what they refer to. As in a deep
// copy, references within one row that were equal stay so, and cycles are kept.
package wire

import (
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/key"
)

// Rows is a slice of any type.
type Rows struct {
	Shape *shape.Shape
	At    unsafe.Pointer
	Len   int
}

// RowsOf returns the memory of a slice.
func RowsOf[T any](rows []T) Rows {
	return Rows{shape.Of(reflect.TypeFor[T]()), unsafe.Pointer(unsafe.SliceData(rows)), len(rows)}
}

// Slice undoes RowsOf.
func Slice[T any](rows Rows) []T { return unsafe.Slice((*T)(rows.At), rows.Len) }

// Make returns n new rows of the same type, in an arena unless that is nil.
func (r Rows) Make(memory *mem.Arena, n int) Rows {
	return Rows{r.Shape, mem.Array(memory, r.Shape, n), n}
}

// Clear sets the rows to zero.
func (r Rows) Clear() { r.Shape.Clear(r.At, r.Len) }

func rowsIn(slice reflect.Value) Rows {
	return Rows{shape.Of(slice.Type().Elem()), slice.UnsafePointer(), slice.Len()}
}

// Cut returns the rows from start to before end.
func (r Rows) Cut(start, end int) Rows {
	if start < 0 || start > end || end > r.Len {
		panic("wire: rows out of range")
	}
	if r.Len = end - start; r.Len > 0 { // a pointer past the end would be another object's
		r.At = r.row(start)
	}
	return r
}

func (r Rows) row(i int) unsafe.Pointer { return unsafe.Add(r.At, uintptr(i)*r.Shape.Size) }

// Bytes returns the rows' own memory.
func (r Rows) Bytes() []byte { return unsafe.Slice((*byte)(r.At), uintptr(r.Len)*r.Shape.Size) }

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// Originals are what has no encoding, such as functions and types. They stay in memory,
// and the bytes name them by number.
type Originals struct {
	words   []unsafe.Pointer
	types   []reflect.Type
	numbers map[any]int
}

func number[T comparable](o *Originals, list *[]T, original T) int {
	n, known := o.numbers[original]
	if !known {
		if n, *list = len(*list), append(*list, original); o.numbers == nil {
			o.numbers = map[any]int{}
		}
		o.numbers[original] = n
	}
	return n
}

// Each reference is written as a number. It is 0 for nil, and otherwise has these low bits.
const (
	fresh  = 1 // the rest is a length or an original's number, and any contents follow
	repeat = 2 // the rest counts the row's earlier references
)

// An origin is what a reference leads to.
type origin struct {
	at unsafe.Pointer
	n  int
	to reflect.Type
}

// repeatable reports whether a reference may be part of a cycle, or be compared.
func repeatable(r *shape.Reference) bool { return r.Kind != shape.Slice || len(r.Elem.Mutable) > 0 }

type encoder struct {
	out       []byte
	originals *Originals
	met       map[origin]int // within the present row
}

// Append appends the encoding of the rows.
func Append(out []byte, rows Rows, originals *Originals) []byte {
	e := encoder{out: out, originals: originals}
	e.rows(rows, true)
	return e.out
}

func (e *encoder) rows(rows Rows, apart bool) {
	start := len(e.out)
	e.out = append(e.out, rows.Bytes()...)
	for i := 0; i < rows.Len && !rows.Shape.Plain(); i++ {
		if apart && len(e.met) > 0 {
			e.met = nil
		}
		for j := range rows.Shape.References {
			r := &rows.Shape.References[j]
			words := e.out[start+i*int(rows.Shape.Size)+int(r.Offset):]
			if *(*uintptr)(unsafe.Pointer(&words[0])) = 0; r.Kind == shape.Interface {
				clear(words[:r.Type.Size()])
			}
			e.reference(unsafe.Add(rows.row(i), r.Offset), r)
		}
	}
}

func (e *encoder) put(n int, how uint64) { e.out = binary.AppendUvarint(e.out, uint64(n)<<2|how) }

func (e *encoder) reference(at unsafe.Pointer, r *shape.Reference) {
	to := *(*unsafe.Pointer)(at)
	switch {
	case to == nil:
		e.put(0, 0)
	case r.Kind == shape.String:
		e.text(*(*string)(at))
	case r.Kind == shape.Text:
		e.text((*key.Text)(at).String())
	case r.Kind == shape.Opaque:
		e.put(number(e.originals, &e.originals.words, to), fresh)
	case r.Kind == shape.Interface:
		held := reflect.NewAt(r.Type, at).Elem().Elem()
		e.put(number(e.originals, &e.originals.types, held.Type()), fresh)
		box := makeSlice(held.Type(), 1)
		box.Index(0).Set(held)
		e.rows(rowsIn(box), false)
	case r.Kind == shape.Map:
		if table := reflect.NewAt(r.Type, at).Elem(); e.first(origin{to, table.Len(), r.Type}, r) {
			e.entries(table)
		}
	default:
		elements := Rows{r.Elem, to, 1}
		if r.Kind == shape.Slice {
			elements.Len = (*sliceHeader)(at).len
		}
		if e.first(origin{to, elements.Len, r.Type}, r) {
			e.rows(elements, false)
		}
	}
}

func (e *encoder) text(s string) {
	e.put(len(s), fresh)
	e.out = append(e.out, s...)
}

// first writes a reference, and reports whether its contents must follow.
func (e *encoder) first(o origin, r *shape.Reference) bool {
	if repeatable(r) {
		if earlier, met := e.met[o]; met {
			e.put(earlier, repeat)
			return false
		}
		if e.met == nil {
			e.met = map[origin]int{}
		}
		e.met[o] = len(e.met)
	}
	e.put(o.n, fresh)
	return true
}

func (e *encoder) entries(table reflect.Value) {
	keys, values := makeSlice(table.Type().Key(), table.Len()), makeSlice(table.Type().Elem(), table.Len())
	for i, each := 0, table.MapRange(); each.Next(); i++ {
		keys.Index(i).SetIterKey(each)
		values.Index(i).SetIterValue(each)
	}
	e.rows(rowsIn(keys), false)
	e.rows(rowsIn(values), false)
}

func makeSlice(elem reflect.Type, n int) reflect.Value {
	return reflect.MakeSlice(reflect.SliceOf(elem), n, n)
}
