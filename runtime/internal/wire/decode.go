package wire

import (
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/key"
)

type decoder struct {
	in        []byte
	originals *Originals
	met       []unsafe.Pointer // within the present row
	texts     []byte           // for strings
	spare     []uint64         // for arrays without references
}

// Decode fills zero rows from what Append wrote for as many, which it trusts.
func Decode(rows Rows, in []byte, originals *Originals) {
	d := decoder{in: in, originals: originals}
	d.rows(rows, true)
}

// rows copies only nil pointers in bulk. The collector must see the others being stored.
func (d *decoder) rows(rows Rows, apart bool) {
	d.in = d.in[copy(rows.Bytes(), d.in):]
	for i := 0; i < rows.Len && !rows.Shape.Plain(); i++ {
		if apart {
			d.met = d.met[:0]
		}
		for j := range rows.Shape.References {
			r := &rows.Shape.References[j]
			head, size := binary.Uvarint(d.in)
			switch d.in = d.in[size:]; head & 3 {
			case fresh:
				d.reference(unsafe.Add(rows.row(i), r.Offset), r, int(head>>2))
			case repeat:
				*(*unsafe.Pointer)(unsafe.Add(rows.row(i), r.Offset)) = d.met[head>>2]
				fit(unsafe.Add(rows.row(i), r.Offset), r)
			}
		}
	}
}

// fit gives a slice the capacity of its new array.
func fit(at unsafe.Pointer, r *shape.Reference) {
	if r.Kind == shape.Slice {
		(*sliceHeader)(at).cap = (*sliceHeader)(at).len
	}
}

func (d *decoder) reference(at unsafe.Pointer, r *shape.Reference, n int) {
	switch r.Kind {
	case shape.String:
		*(*string)(at) = d.text(n)
	case shape.Text:
		(*key.Text)(at).Set(d.text(n))
	case shape.Opaque:
		*(*unsafe.Pointer)(at) = d.originals.words[n]
	case shape.Interface:
		reflect.NewAt(r.Type, at).Elem().Set(d.slice(d.originals.types[n], 1).Index(0))
	case shape.Map:
		table := reflect.MakeMapWithSize(r.Type, n)
		d.point(at, r, table.UnsafePointer())
		keys, values := d.slice(r.Type.Key(), n), d.slice(r.Type.Elem(), n)
		for i := range n {
			table.SetMapIndex(keys.Index(i), values.Index(i))
		}
	default:
		elements := Rows{r.Elem, d.allocate(r.Elem, n), n}
		d.point(at, r, elements.At)
		d.rows(elements, false)
	}
}

func (d *decoder) point(at unsafe.Pointer, r *shape.Reference, to unsafe.Pointer) {
	*(*unsafe.Pointer)(at) = to
	if fit(at, r); repeatable(r) {
		d.met = append(d.met, to)
	}
}

func (d *decoder) text(n int) (s string) {
	if n > 0 {
		if n > len(d.texts) {
			d.texts = make([]byte, max(n, min(len(d.in), 16<<10)))
		}
		copy(d.texts, d.in[:n])
		s, d.texts, d.in = unsafe.String(&d.texts[0], n), d.texts[n:], d.in[n:]
	}
	return s
}

func (d *decoder) slice(elem reflect.Type, n int) reflect.Value {
	s := makeSlice(elem, n)
	d.rows(rowsIn(s), false)
	return s
}

func (d *decoder) allocate(elem *shape.Shape, n int) unsafe.Pointer {
	words := (n*int(elem.Size) + 7) / 8
	if !elem.Plain() || words == 0 {
		return makeSlice(elem.Type, n).UnsafePointer()
	}
	if words > len(d.spare) {
		d.spare = mem.Make[uint64](max(words, min(len(d.in)/8, 2<<10)))
	}
	array := d.spare[:words]
	d.spare = d.spare[words:]
	return unsafe.Pointer(&array[0])
}
