// Package seal copies rows, with their strings and slices, into one array that the
// collector does not scan.
//
// The copies are ordinary rows, and are read where they lie. That is safe because they point
// only into their own array, which any of their strings or slices keeps alive as a whole.
// They must never be changed. In return a million kept rows cost the collector nothing, let
// go of the text that they were cut from, and have their strings in their own order.
package seal

import (
	"runtime"
	"time"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// local is the one zone besides UTC, which is nil, that a sealed time may be in. It is never freed.
var local = unsafe.Pointer(time.Local)

// follows reports whether a reference is copied: a string, or a slice in which nothing can
// be changed but its own elements. Nothing can tell a copy of those from what it shared
// with other rows. Any other reference must be nil.
func follows(r *shape.Reference) bool {
	return r.Kind == shape.String || r.Kind == shape.Slice && len(r.Elem.Mutable) == 0
}

const (
	// A reference to more than this, on average, costs less to trace than to copy.
	longest = 256

	short = 32 // a string up to this long is copied as if it were this long
	align = 8
)

// A header is a string, or the start of a slice.
type header struct {
	data unsafe.Pointer
	len  int
}

// Size returns the bytes that sealed rows would take, if they can be sealed and that pays.
func Size(rows wire.Rows) (bytes int, pays bool) {
	var m measure
	if rows.Shape.Plain() || !m.add(rows.At, rows.Len, rows.Shape) {
		return 0, false
	}
	return len(rows.Bytes()) + m.bytes, m.bytes <= longest*m.references
}

type measure struct{ bytes, references int }

// add counts what n values refer to, and reports whether they can be sealed.
func (m *measure) add(row unsafe.Pointer, n int, s *shape.Shape) bool {
	references, bytes := s.References, 0
	for i := range n {
		var first header
		for j := range references {
			r := &references[j]
			switch field := unsafe.Add(row, uintptr(i)*s.Size+r.Offset); {
			case r.Kind == shape.String:
				if h := *(*header)(field); j == 0 {
					first, bytes = h, bytes+h.len
				} else if h != first {
					bytes += h.len
				}
			case follows(r):
				h := (*header)(field)
				if bytes += align + h.len*int(r.Elem.Size); !r.Elem.Plain() && !m.add(h.data, h.len, r.Elem) {
					return false
				}
			case r.Kind == shape.Text, *(*unsafe.Pointer)(field) != nil && (r.Kind != shape.Opaque || *(*unsafe.Pointer)(field) != local):
				return false
			}
		}
	}
	m.bytes, m.references = m.bytes+bytes, m.references+n*len(references)
	return true
}

// Rows returns a sealed copy of rows of the given Size. Its i-th is the one at order[i],
// unless order is nil.
func Rows(rows wire.Rows, size int, order []uint32) wire.Rows {
	if rows.Len == 0 {
		return wire.Rows{Shape: rows.Shape}
	}
	array := mem.Bytes(mem.Make[uint64]((size + short + align) / align))
	from, width := rows.Bytes(), int(rows.Shape.Size)
	sealed := wire.Rows{Shape: rows.Shape, At: unsafe.Pointer(&array[0]), Len: rows.Len}
	const run = 128 // rows that are fetched before any is followed, so that their cache misses overlap
	free := len(from)
	for start := 0; start < rows.Len; start += run {
		end := min(start+run, rows.Len)
		if order == nil {
			copy(array[start*width:], from[start*width:end*width])
		} else {
			for i, row := range order[start:end] {
				copy(array[(start+i)*width:], from[int(row)*width:][:width])
			}
		}
		free = adopt(array, free, start*width, end-start, rows.Shape)
	}
	runtime.KeepAlive(rows.At) // until now only the originals have shown the collector what the copies point to
	return sealed
}

// adopt moves what n values in the array refer to into its free end, and returns where
// that then starts.
//
// It reads past the end of a short string, since branches on the length would be
// mispredicted. That is safe within a page, and the next string overwrites the excess.
//
//go:norace
//go:nocheckptr
func adopt(array []byte, free, at, n int, s *shape.Shape) int {
	const smallestPage = 4096
	base := unsafe.Pointer(&array[0])
	for ; n > 0; n, at = n-1, at+int(s.Size) {
		var first header // a key is often a field of its value too
		var firstCopy uintptr
		for j := range s.References {
			r := &s.References[j]
			field := unsafe.Add(base, at+int(r.Offset))
			if r.Kind != shape.String {
				if r.Kind == shape.Slice {
					free = adoptSlice(array, free, field, r.Elem)
				}
				continue
			}
			h, address := *(*header)(field), (*uintptr)(field)
			switch {
			case h.len == 0:
				*address = 0
				continue
			case h == first:
				*address = firstCopy
				continue
			case h.len <= short && uintptr(h.data)%smallestPage <= smallestPage-short:
				to := array[free : free+short]
				*(*[16]byte)(to), *(*[16]byte)(to[16:]) = *(*[16]byte)(h.data), *(*[16]byte)(unsafe.Add(h.data, 16))
			default:
				copy(array[free:free+h.len], unsafe.Slice((*byte)(h.data), h.len))
			}
			*address, free = uintptr(base)+uintptr(free), free+h.len
			if j == 0 {
				first, firstCopy = h, *address
			}
		}
	}
	return free
}

func adoptSlice(array []byte, free int, slice unsafe.Pointer, elem *shape.Shape) int {
	h := *(*header)(slice)
	if h.data == nil {
		return free
	}
	at, bytes := (free+align-1)&^(align-1), h.len*int(elem.Size)
	copy(array[at:at+bytes], unsafe.Slice((*byte)(h.data), bytes))
	*(*[3]uintptr)(slice) = [3]uintptr{uintptr(unsafe.Pointer(&array[at])), uintptr(h.len), uintptr(h.len)}
	if elem.Plain() {
		return at + bytes
	}
	return adopt(array, at+bytes, at, h.len, elem)
}
