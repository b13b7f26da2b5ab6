package kernel

import (
	"encoding/binary"
	"unsafe"
)

// Spaces describes the first TextBlock bytes of s, which must not be empty. It sets
// the bits of ASCII white space, and those past the end of s. The bits mean nothing
// unless all those bytes are ASCII, which it reports.
//
// Like a C library's strlen, it reads past the end of s but not of its page.
//
//go:norace
//go:nocheckptr
func Spaces(s string) (spaces uint64, ascii bool) {
	const smallestPage = 4096
	start, n := unsafe.Pointer(unsafe.StringData(s)), min(len(s), TextBlock)
	var high uint64
	if n == TextBlock || uintptr(start)%smallestPage <= smallestPage-TextBlock {
		spaces, high = matchSpaces((*[TextBlock]byte)(start), n)
	} else {
		var block [TextBlock]byte
		copy(block[:], s)
		spaces, high = matchSpaces(&block, n)
	}
	beyond := ^uint64(0) << n
	return spaces | beyond, high&^beyond == 0
}

// matchSpacesPortable returns the bits of white space and of bytes that are not ASCII,
// for at least the first n bytes.
//
//go:norace
func matchSpacesPortable(block *[TextBlock]byte, n int) (spaces, high uint64) {
	const ones, tops, gather = 0x0101010101010101, 0x8080808080808080, 0x0002040810204081
	for at := 0; at < n; at += 8 {
		word := *(*[8]byte)(block[at&(TextBlock-8):])
		w := binary.LittleEndian.Uint64(word[:])
		low := w &^ tops
		controls := (low + ones*(0x80-'\t')) &^ (low + ones*(0x80-'\r'-1))
		blanks := ^(low ^ ones*' ' + ones*0x7f)
		spaces |= (controls | blanks) & tops * gather >> 56 << (at & 63)
		high |= w & tops * gather >> 56 << (at & 63)
	}
	return spaces, high
}
