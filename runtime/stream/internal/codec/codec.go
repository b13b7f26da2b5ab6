// Package codec encodes Go values for checkpoints. The bytes depend on a type's structure
// alone, not on its layout in memory, so any later build can read them.
//
// This is version 1 of the checkpoint format, and must not change:
//
//	bool, uint8       one byte
//	other integers    a varint, zigzag if signed
//	floats            IEEE 754, little-endian; a complex number is two
//	string            its length, and its bytes
//	slice, map        0 for nil, or else the length plus 1, and the elements; each key before its value
//	pointer           0 for nil, or else 1 and what it points to
//	array, struct     the elements or fields in order, unexported ones too
//	BinaryMarshaler   what it gives, as a string
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// A Codec encodes values of one type. It is safe for concurrent use.
type Codec[T any] struct{ root *coder }

// For fails if T holds an interface, a function or a channel.
func For[T any]() (Codec[T], error) {
	root, err := compile(reflect.TypeFor[T](), nil)
	if err != nil {
		return Codec[T]{}, fmt.Errorf("a checkpoint cannot hold the type %s: %w", reflect.TypeFor[T](), err)
	}
	return Codec[T]{root}, nil
}

// String describes T's structure. Types with the same description have the same encoding.
func (c Codec[T]) String() string {
	if c.root == nil {
		return ""
	}
	return c.root.name
}

// Plain reports whether T is all numbers, so that a value is decoded just as it was.
func (c Codec[T]) Plain() bool { return c.root.plain }

// Put appends a value.
func (c Codec[T]) Put(e *Encoder, v *T) { c.root.put(e, unsafe.Pointer(v)) }

// Get overwrites v with the next value, which shares no memory with the data or the old v.
func (c Codec[T]) Get(d *Decoder, v *T) { c.root.get(d, unsafe.Pointer(v)) }

// MaxDepth is how many pointers, slices and maps may lead to a part of a value.
const MaxDepth = 10_000

var (
	errDeep      = fmt.Errorf("a value refers to itself, or is nested more than %d deep", MaxDepth)
	errMalformed = errors.New("a value is malformed")
)

// A walk keeps the first failure.
type walk struct {
	Err   error
	depth int
}

func (w *walk) fail(err error) {
	if w.Err == nil {
		w.Err = err
	}
}

// descend calls f, unless the walk has failed.
func (w *walk) descend(f func()) {
	if w.depth++; w.depth > MaxDepth {
		w.fail(errDeep)
	}
	if w.Err == nil {
		f()
	}
	w.depth--
}

// An Encoder appends to Data. It is worthless once Err is set.
type Encoder struct {
	Data []byte
	walk
}

// Int appends a number.
func (e *Encoder) Int(n int64) { e.Data = binary.AppendVarint(e.Data, n) }

func (e *Encoder) uint(n uint64) { e.Data = binary.AppendUvarint(e.Data, n) }

func (e *Encoder) text(s string) {
	e.uint(uint64(len(s)))
	e.Data = append(e.Data, s...)
}

// A Decoder consumes Data. What it gives is worthless once Err is set.
type Decoder struct {
	Data []byte
	walk
}

// Int returns the next number.
func (d *Decoder) Int() int64 {
	n := d.uint()
	return int64(n>>1) ^ -int64(n&1)
}

func (d *Decoder) uint() uint64 {
	n, size := binary.Uvarint(d.Data)
	d.require(size > 0)
	d.Data = d.Data[max(size, 0):]
	return n
}

func (d *Decoder) take(n uint64) (taken []byte) {
	if d.require(n <= uint64(len(d.Data))) {
		taken, d.Data = d.Data[:n], d.Data[n:]
	}
	return taken
}

func (d *Decoder) require(ok bool) bool {
	if !ok {
		d.fail(errMalformed)
	}
	return ok
}
