package kernel

import "encoding/binary"

// SnappySlack is the capacity that the output of a [Snappy] needs past its length.
const SnappySlack = 2048

// A Snappy expands one block of Snappy's raw format, as far at a time as it is asked.
//
// A block is a list of elements, each a literal or a copy of earlier output. In a
// column of numbers they are two to a value, and which comes next is as hard to
// predict as the data. So the vector version finds and measures them without a branch.
type Snappy struct {
	dst, src []byte // src is from the next element on
	written  int
	runs     int //nolint:unused // of one word, which only the AVX2 version counts
}

// SnappyIsVectorised reports whether a [Snappy] is quicker here than a library's decoder.
func SnappyIsVectorised() bool { return hasVectorSnappy() }

// Start reports whether src claims to be the block that fills dst.
func (z *Snappy) Start(dst, src []byte) bool {
	size, n := binary.Uvarint(src)
	*z = Snappy{dst: dst[: len(dst) : len(dst)+SnappySlack], src: src[max(n, 0):]}
	return n > 0 && size == uint64(len(dst))
}

// Expand writes at least the first n bytes of the output. It returns how many are written,
// and whether the block is sound so far. Later calls copy from them, so they must not change.
func (z *Snappy) Expand(n int) (written int, ok bool) {
	n = min(n, len(z.dst))
	ok = z.expandVector(n) && z.expandPortable(n)
	return z.written, ok && (z.written < len(z.dst) || len(z.src) == 0)
}

func (z *Snappy) expandPortable(n int) bool {
	for z.written < n {
		if !z.element() {
			return false
		}
	}
	return true
}

// The two low bits of an element's first byte, its tag, give its kind.
const (
	snappyLiteral = iota
	snappyCopy1   // with 1, 2 or 4 more bytes of offset
	snappyCopy2
	snappyCopy4

	snappyShortLiteral = 60 // the longest whose length fits its tag
)

// element expands the next element, and reports whether there was a sound one.
func (z *Snappy) element() bool {
	if len(z.src) == 0 {
		return false
	}
	kind, length := z.src[0]&3, uint64(z.src[0]>>2)+1
	size := [...]int{max(int(length)-snappyShortLiteral, 0), 1, 2, 4}[kind]
	if size >= len(z.src) {
		return false
	}
	var operand uint64
	for i, b := range z.src[1 : 1+size] {
		operand |= uint64(b) << (8 * i)
	}
	z.src = z.src[1+size:]
	switch {
	case kind == snappyCopy1:
		return z.copy(operand|(length-1)>>3<<8, (length-1)&7+4)
	case kind != snappyLiteral:
		return z.copy(operand, length)
	case size > 0:
		length = operand + 1
	}
	if length > uint64(min(len(z.src), len(z.dst)-z.written)) {
		return false
	}
	z.written += copy(z.dst[z.written:], z.src[:length])
	z.src = z.src[length:]
	return true
}

// copy repeats output. Where the length exceeds the offset, it repeats its own.
func (z *Snappy) copy(offset, length uint64) bool {
	if offset-1 >= uint64(z.written) || length > uint64(len(z.dst)-z.written) {
		return false
	}
	from, end := z.written-int(offset), z.written+int(length)
	for z.written < end {
		z.written += copy(z.dst[z.written:end], z.dst[from:z.written])
	}
	return true
}
