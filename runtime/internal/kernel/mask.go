package kernel

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// A mask has one bit for each row, 64 to a word, and none set beyond its rows. Each
// kernel that narrows one lets its vector version do the leading whole words.

// wordOf returns the 64 values of a mask's word. The last may need the padding.
func wordOf[T any](values []T, w int, padding *[64]T) *[64]T {
	if values = values[w*64:]; len(values) >= 64 {
		return (*[64]T)(values)
	}
	copy(padding[:], values)
	return padding
}

// MaskRange clears the bit of each value outside [lo, lo+span], which may wrap.
func MaskRange[T Lane](mask []uint64, values []T, lo, span T) {
	done := maskRangeVector(mask, values, lo, span)
	if done == len(values) {
		return
	}
	var padding [64]T
	for w := done / 64; w*64 < len(values); w++ {
		switch word := wordOf(values, w, &padding); {
		case mask[w] == 0:
		case unsafe.Sizeof(lo) > 2 || !littleEndian:
			mask[w] &^= outside(word, lo, span)
		case span <= ^T(0)/2:
			mask[w] &^= outsideNarrow(word, lo, span)
		case span != ^T(0):
			mask[w] &= outsideNarrow(word, lo+span+1, ^span-1)
		}
	}
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// outside returns the bits of the values outside [lo, lo+span].
func outside[T Lane](values *[64]T, lo, span T) (found uint64) {
	for i := 60; i >= 0; i -= 4 {
		v := vectorAt[[4]T](values[:], i)
		found = pushAbove(found, uint64(v[3]-lo), uint64(span))
		found = pushAbove(found, uint64(v[2]-lo), uint64(span))
		found = pushAbove(found, uint64(v[1]-lo), uint64(span))
		found = pushAbove(found, uint64(v[0]-lo), uint64(span))
	}
	return found
}

// pushAbove shifts into the word a bit for whether a > b, through the carry flag.
func pushAbove(word, a, b uint64) uint64 {
	_, above := bits.Sub64(b, a, 0)
	word, _ = bits.Add64(word, word, above)
	return word
}

// outsideNarrow is outside for lanes of one or two bytes and a span without the top
// bit. It tests all the lanes of a 64-bit integer at once.
func outsideNarrow[T Lane](values *[64]T, lo, span T) (found uint64) {
	lanes, ones, gather := 8, uint64(0x0101010101010101), uint64(0x0002040810204081)
	if unsafe.Sizeof(lo) == 2 {
		lanes, ones, gather = 4, 0x0001000100010001, 0x0000200040008001
	}
	rests := ones * uint64(^T(0)/2)
	loRests, notLo, room := ones*uint64(lo)&rests, ^(ones * uint64(lo)), rests-ones*uint64(span)
	test := func(i int) uint64 {
		v := binary.LittleEndian.Uint64(vectorAt[[8]byte](values[:], i)[:])
		d := v | ^rests - loRests // v - lo, but for the top bits
		return (d ^ v ^ notLo | (d&rests + room)) &^ rests * gather >> (64 - lanes)
	}
	for i := 64 - 2*lanes; i >= 0; i -= 2 * lanes {
		found = found<<(2*lanes) | test(i+lanes)<<lanes | test(i)
	}
	return found
}

// MaskLookup clears the bit of each code whose entry in the table is false.
func MaskLookup(mask []uint64, codes []uint8, table *[256]bool) {
	var padding [64]uint8
	for w := maskLookupVector(mask, codes, table) / 64; w*64 < len(codes); w++ {
		word, passed := wordOf(codes, w, &padding), uint64(0)
		for i := 60; i >= 0; i -= 4 {
			c := vectorAt[[4]uint8](word[:], i)
			passed = passed<<4 + (bit(table[c[3]])*2+bit(table[c[2]]))*4 + (bit(table[c[1]])*2 + bit(table[c[0]]))
		}
		mask[w] &= passed
	}
}
