package codec

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"
)

// at returns the variable at an address. It can be set even if it is an unexported field.
func at(t reflect.Type, p unsafe.Pointer) reflect.Value { return reflect.NewAt(t, p).Elem() }

func (c *coder) putEach(e *Encoder, first unsafe.Pointer, n int, size uintptr) {
	if c.name == "uint8" {
		e.Data = append(e.Data, unsafe.Slice((*byte)(first), n)...)
		return
	}
	for i := 0; i < n && size > 0; i++ {
		c.put(e, unsafe.Add(first, uintptr(i)*size))
	}
}

func (c *coder) getEach(d *Decoder, first unsafe.Pointer, n int, size uintptr) {
	if c.name == "uint8" {
		copy(unsafe.Slice((*byte)(first), n), d.take(uint64(n)))
		return
	}
	for i := 0; i < n && size > 0 && d.Err == nil; i++ {
		c.get(d, unsafe.Add(first, uintptr(i)*size))
	}
}

func arrayOf(n int, size uintptr, elem *coder) coder {
	return coder{
		name: fmt.Sprintf("[%d]%s", n, elem.name), plain: elem.plain,
		put: func(e *Encoder, p unsafe.Pointer) { elem.putEach(e, p, n, size) },
		get: func(d *Decoder, p unsafe.Pointer) { elem.getEach(d, p, n, size) },
	}
}

// reference returns the coder of what may be nil. Any other value is its length, and then
// that many elements, of which each takes at least a byte unless they are weightless.
func reference(t reflect.Type, name string, weightless bool, length func(reflect.Value) int, put func(*Encoder, reflect.Value), get func(*Decoder, int) reflect.Value) coder {
	return coder{
		name: name,
		put: func(e *Encoder, p unsafe.Pointer) {
			v := at(t, p)
			if v.IsNil() {
				e.uint(0)
				return
			}
			e.uint(uint64(length(v)) + 1)
			e.descend(func() { put(e, v) })
		},
		get: func(d *Decoder, p unsafe.Pointer) {
			v, n := at(t, p), d.uint()
			if v.SetZero(); n > 0 && d.require(n-1 <= uint64(len(d.Data))+1 || weightless && n <= math.MaxInt) {
				d.descend(func() { v.Set(get(d, int(n-1))) })
			}
		},
	}
}

func sliceOf(t reflect.Type, elem *coder) coder {
	size := t.Elem().Size()
	return reference(t, "[]"+elem.name, size == 0, reflect.Value.Len,
		func(e *Encoder, v reflect.Value) { elem.putEach(e, v.UnsafePointer(), v.Len(), size) },
		func(d *Decoder, n int) reflect.Value {
			v := reflect.MakeSlice(t, n, n)
			elem.getEach(d, v.UnsafePointer(), n, size)
			return v
		})
}

func mapOf(t reflect.Type, key, elem *coder) coder {
	return reference(t, "map["+key.name+"]"+elem.name, false, reflect.Value.Len,
		func(e *Encoder, m reflect.Value) {
			k, v := reflect.New(t.Key()), reflect.New(t.Elem())
			for entries := m.MapRange(); entries.Next(); {
				k.Elem().SetIterKey(entries)
				v.Elem().SetIterValue(entries)
				key.put(e, k.UnsafePointer())
				elem.put(e, v.UnsafePointer())
			}
		},
		func(d *Decoder, n int) reflect.Value {
			m, k, v := reflect.MakeMapWithSize(t, n), reflect.New(t.Key()), reflect.New(t.Elem())
			for ; n > 0 && d.Err == nil; n-- {
				key.get(d, k.UnsafePointer())
				elem.get(d, v.UnsafePointer())
				m.SetMapIndex(k.Elem(), v.Elem())
			}
			return m
		})
}

func pointerTo(t reflect.Type, elem *coder) coder {
	return reference(t, "*"+elem.name, false, func(reflect.Value) int { return 0 },
		func(e *Encoder, v reflect.Value) { elem.put(e, v.UnsafePointer()) },
		func(d *Decoder, n int) reflect.Value {
			v := reflect.New(t.Elem())
			if d.require(n == 0) {
				elem.get(d, v.UnsafePointer())
			}
			return v
		})
}
