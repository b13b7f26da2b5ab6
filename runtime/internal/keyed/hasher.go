// Package keyed hashes, compares and numbers keys of any comparable Go type, a batch
// at a time. Hashes are the same in every process.
//
// Keys are equal as by ==, except that NaN equals NaN, as it does in SQL.
package keyed

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/internal/wire"
	"github.com/rddc/rddc/runtime/key"
)

// A Column is the keys of a batch of rows.
type Column[K comparable] struct {
	first  unsafe.Pointer
	stride uintptr
	n      int
}

// ColumnOf returns the keys of rows. R must be K, or a struct that begins with a K.
func ColumnOf[K comparable, R any](rows []R) Column[K] {
	return Column[K]{unsafe.Pointer(unsafe.SliceData(rows)), unsafe.Sizeof(*new(R)), len(rows)}
}

// ColumnIn is ColumnOf for rows of any type.
func ColumnIn[K comparable](rows wire.Rows) Column[K] {
	return Column[K]{rows.At, rows.Shape.Size, rows.Len}
}

func (c Column[K]) at(i int) *K { return (*K)(unsafe.Add(c.first, uintptr(i)*c.stride)) }

// A Hasher knows the layout of K. It is safe for concurrent use.
type Hasher[K comparable] struct {
	fields    []field
	hasFloats bool
}

// A field is a string, a float, or a run of integers and booleans without padding.
type field struct {
	offset, size uintptr
	kind         reflect.Kind // String, Float32, Float64, or Uint8 for a run
}

var hashers sync.Map // by reflect.Type

// HasherFor fails if K's meaning depends on an address, which another process or
// another attempt at a task would not share.
func HasherFor[K comparable]() (*Hasher[K], error) {
	t := reflect.TypeFor[K]()
	if h, ok := hashers.Load(t); ok {
		return h.(*Hasher[K]), nil
	}
	fields, bad := appendFields(nil, t, 0)
	if bad != nil {
		return nil, fmt.Errorf("%s cannot be a key: %s is a pointer, a channel or an interface; use numbers, strings, and structs and arrays of them", t, bad)
	}
	h := &Hasher[K]{fields, slices.ContainsFunc(fields, func(f field) bool { return f.kind == reflect.Float32 || f.kind == reflect.Float64 })}
	hashers.Store(t, h)
	return h, nil
}

func appendFields(fields []field, t reflect.Type, offset uintptr) (_ []field, bad reflect.Type) {
	switch kind, size := t.Kind(), t.Size(); kind {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan, reflect.Interface:
		return nil, t
	case reflect.Struct:
		for i := 0; i < t.NumField() && bad == nil; i++ {
			if f := t.Field(i); f.Name != "_" {
				fields, bad = appendFields(fields, f.Type, offset+f.Offset)
			}
		}
	case reflect.Array:
		for i := 0; i < t.Len() && bad == nil; i++ {
			fields, bad = appendFields(fields, t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case reflect.Complex64:
		return appendFields(fields, reflect.TypeFor[[2]float32](), offset)
	case reflect.Complex128:
		return appendFields(fields, reflect.TypeFor[[2]float64](), offset)
	case reflect.String, reflect.Float32, reflect.Float64:
		fields = append(fields, field{offset, size, kind})
	default:
		if last := len(fields) - 1; last >= 0 && fields[last].kind == reflect.Uint8 && fields[last].offset+fields[last].size == offset {
			fields[last].size += size
		} else {
			fields = append(fields, field{offset, size, reflect.Uint8})
		}
	}
	return fields, bad
}

// The first hexadecimal digits of pi and of the golden ratio.
const (
	seed       = 0x243F6A8885A308D3
	multiplier = 0x9E3779B97F4A7C15
)

// fold mixes well into both halves of a hash. Partitions go by the high half and
// tables by the low, so a partition's keys still spread over its table.
func fold(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// Hash returns the hash of each key, in the memory of out if it has room.
func (h *Hasher[K]) Hash(keys Column[K], out []uint64) []uint64 {
	out = slices.Grow(out[:0], keys.n)[:keys.n]
	for i := range out {
		out[i] = seed
	}
	for _, f := range h.fields {
		if keys.n > 0 {
			f.mix(unsafe.Add(keys.first, f.offset), keys.stride, out)
		}
	}
	return out
}

// HashOne returns the hash of one key.
func (h *Hasher[K]) HashOne(k K) uint64 {
	hash := [1]uint64{seed}
	for _, f := range h.fields {
		f.mix(unsafe.Add(unsafe.Pointer(&k), f.offset), 0, hash[:])
	}
	return hash[0]
}

// mix adds the field of each row to its hash.
func (f field) mix(first unsafe.Pointer, stride uintptr, hashes []uint64) {
	switch {
	case f.kind == reflect.Uint8 && f.size == 8:
		for i, hash := range hashes {
			hashes[i] = fold(hash^binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(first, uintptr(i)*stride))[:]), multiplier)
		}
	case f.kind == reflect.Uint8 && f.size == 4:
		for i, hash := range hashes {
			hashes[i] = fold(hash^uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(first, uintptr(i)*stride))[:])), multiplier)
		}
	default:
		for i, hash := range hashes {
			hashes[i] = fold(hash^f.word(unsafe.Add(first, uintptr(i)*stride)), multiplier)
		}
	}
}

// word returns the same number for equal values of the field.
func (f field) word(at unsafe.Pointer) uint64 {
	switch f.kind {
	case reflect.String:
		return xxh3.HashString(*(*string)(at))
	case reflect.Float32:
		return uint64(key.Float(float64(*(*float32)(at))))
	case reflect.Float64:
		return uint64(key.Float(*(*float64)(at)))
	}
	return xxh3.Hash(unsafe.Slice((*byte)(at), f.size))
}

// Equal reports whether two keys are the same.
func (h *Hasher[K]) Equal(a, b *K) bool {
	return *a == *b || h.hasFloats && equalFields(h.fields, unsafe.Pointer(a), unsafe.Pointer(b))
}

func equalFields(fields []field, a, b unsafe.Pointer) bool {
	for _, f := range fields {
		a, b := unsafe.Add(a, f.offset), unsafe.Add(b, f.offset)
		var equal bool
		switch f.kind {
		case reflect.String:
			equal = *(*string)(a) == *(*string)(b)
		case reflect.Uint8:
			equal = unsafe.String((*byte)(a), f.size) == unsafe.String((*byte)(b), f.size)
		default:
			equal = f.word(a) == f.word(b)
		}
		if !equal {
			return false
		}
	}
	return true
}
