package key

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// MaxInline is the length of the longest string that a Text holds in itself.
const MaxInline = 15

// A Text is a string as a group's key stores it. A short one lies in the Text itself,
// and a long one has its hash there, so telling two apart reads no other memory.
// The zero Text is the empty string.
type Text struct {
	long *byte
	head [16]byte // the last byte is a short string's length
}

const longMark = 0xFF << 56

// Set makes t stand for s, whose bytes must stay as they are if it is long.
func (t *Text) Set(s string) {
	b, n := unsafe.Slice(unsafe.StringData(s), len(s)), uint(len(s))
	lo, hi := uint64(0), uint64(n)<<56
	switch le := binary.LittleEndian; {
	case n > MaxInline:
		t.long, lo, hi = &b[0], uint64(HashString(s)), uint64(n)|longMark
	case n >= 8:
		lo, hi = le.Uint64(b), hi|le.Uint64(b[n-8:])>>(8*(16-n))
	case n >= 4:
		lo = uint64(le.Uint32(b)) | uint64(le.Uint32(b[n-4:]))<<(8*(n-4)&63)
	case n > 0:
		lo = uint64(b[0]) | uint64(b[n/2])<<(8*(n/2)&63) | uint64(b[n-1])<<(8*(n-1)&63)
	}
	binary.LittleEndian.PutUint64(t.head[:8], lo)
	binary.LittleEndian.PutUint64(t.head[8:], hi)
}

func (t *Text) lo() uint64 { return binary.LittleEndian.Uint64(t.head[:8]) }
func (t *Text) hi() uint64 { return binary.LittleEndian.Uint64(t.head[8:]) }

// String returns the string, which is valid only while t stays as it is.
func (t *Text) String() string {
	if n := t.head[15]; n <= MaxInline {
		return unsafe.String(&t.head[0], n)
	}
	return unsafe.String(t.long, t.hi()&^longMark)
}

// Long returns the string if that lies outside t, and otherwise "".
func (t *Text) Long() string {
	if t.long == nil {
		return ""
	}
	return unsafe.String(t.long, t.hi()&^longMark)
}

// Equal reports whether two Texts stand for the same string.
func (t *Text) Equal(u *Text) bool {
	return t.head == u.head && (t.long == u.long || t.sameBytes(u))
}

//go:noinline
func (t *Text) sameBytes(u *Text) bool { return SameText(t.String(), u.String()) }

// Hash returns what Mix takes for the string.
func (t *Text) Hash() int64 {
	hi, lo := bits.Mul64(t.lo()^0xA0761D6478BD642F, t.hi()^0xE7037ED1A0B428DB)
	return int64(hi ^ lo)
}
