package key

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Go compares strings in loops that branch on their lengths. Where those vary from row to row,
// the mispredictions cost more than the comparing. These read overlapping words instead.

func word(s string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

func halfWord(s string, at int) uint64 {
	return uint64(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:]))
}

// SameText reports whether a == b.
func SameText(a, b string) bool {
	differ := func(at int) uint64 { return word(a, at) ^ word(b, at) }
	switch n := len(a); {
	case n != len(b):
		return false
	case n > 48:
		return a == b
	case n >= 16:
		second := min(16, n-16)
		return differ(0)|differ(8)|differ(second)|differ(second+8)|differ(n-16)|differ(n-8) == 0
	case n >= 8:
		return differ(0)|differ(n-8) == 0
	case n >= 4:
		return (halfWord(a, 0)^halfWord(b, 0))|(halfWord(a, n-4)^halfWord(b, n-4)) == 0
	default:
		return n == 0 || (a[0]^b[0])|(a[n/2]^b[n/2])|(a[n-1]^b[n-1]) == 0
	}
}

// Before reports whether a < b.
func Before(a, b string) bool {
	if a != "" && b != "" && a[0] != b[0] {
		return a[0] < b[0]
	}
	return a < b
}

// Glance returns a quick and weak hash of a string, from its ends.
func Glance(s string) int64 {
	switch n := len(s); {
	case n >= 8:
		return int64(word(s, 0) + bits.RotateLeft64(word(s, n-8), 29) + uint64(n))
	case n >= 4:
		return int64(halfWord(s, 0) + halfWord(s, n-4)<<29 + uint64(n))
	case n > 0:
		return int64(s[0]) | int64(s[n/2])<<8 | int64(s[n-1])<<16 | int64(n)<<24
	}
	return 0
}
