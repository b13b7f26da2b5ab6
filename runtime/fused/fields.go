package fused

import (
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// AppendFields is append(dst, strings.Fields(s)...). On ASCII it takes the fields'
// bounds from a bitmap of the spaces, with no branch for each byte.
func AppendFields(dst []string, s string) []string {
	given := len(dst)
	open := -1 // the start of a field that runs on from an earlier block
	for at := 0; at < len(s); at += kernel.TextBlock {
		spaces, ascii := kernel.Spaces(s[at:])
		if !ascii {
			return slices.AppendSeq(dst[:given], strings.FieldsSeq(s))
		}
		afterSpaces := spaces<<1 | uint64(open)>>63
		starts, ends := afterSpaces&^spaces, spaces&^afterSpaces
		if open >= 0 {
			if ends == 0 {
				continue
			}
			dst = append(dst, s[open:at+bits.TrailingZeros64(ends)])
			open, ends = -1, ends&(ends-1)
		}
		block := unsafe.Pointer(unsafe.StringData(s[at:]))
		for ; ends != 0; starts, ends = starts&(starts-1), ends&(ends-1) {
			start := bits.TrailingZeros64(starts)
			header := stringHeader{unsafe.Add(block, start), bits.TrailingZeros64(ends) - start}
			dst = append(dst, *(*string)(unsafe.Pointer(&header)))
		}
		if starts != 0 {
			open = at + bits.TrailingZeros64(starts)
		}
	}
	if open >= 0 {
		dst = append(dst, s[open:])
	}
	return dst
}

// A stringHeader makes a substring without the checks that the bitmap has made needless.
type stringHeader struct {
	data unsafe.Pointer
	len  int
}
