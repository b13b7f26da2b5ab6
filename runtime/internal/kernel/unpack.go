package kernel

import (
	"encoding/binary"
	"unsafe"
)

// UnpackSlack is the capacity that packed values need past their end.
const UnpackSlack = 64

// Unpack fills dst, whose length is a multiple of eight, with the values of width bits
// that lie end to end in src, from the lowest bit up. They must fit a T.
func Unpack[T uint8 | uint16](dst []T, src []byte, width int) {
	src = src[:len(dst)/8*width+UnpackSlack]
	switch start := unsafe.Pointer(unsafe.SliceData(dst)); {
	case unpackVector(dst, src, width):
	case unsafe.Sizeof(dst[0]) == 1:
		unpackBytes(unsafe.Slice((*[8]byte)(start), len(dst)/8), src, width)
	default:
		unpackShorts(unsafe.Slice((*[16]byte)(start), len(dst)/8), src, width)
	}
}

const everyShort, everyWord = 0x0001_0001_0001_0001, 0x0000_0001_0000_0001

// unpackBytes spreads each group of eight values over a word, by moving apart
// its halves, then its quarters, then its eighths. The moves are multiplications
// because amd64 has one register for the count of a shift.
func unpackBytes(dst [][8]byte, src []byte, width int) {
	half, byHalf := uint64(1)<<(4*width)-1, uint64(1)<<(32-4*width)
	quarters, byQuarter := (uint64(1)<<(2*width)-1)*everyWord, uint64(1)<<(16-2*width)
	eighths, byEighth := (uint64(1)<<width-1)*everyShort, uint64(1)<<(8-width)
	at := 0
	for i := range dst {
		w := binary.LittleEndian.Uint64(src[at : at+8])
		w = w&half | (w*byHalf)&(half<<32)
		w = w&quarters | (w*byQuarter)&(quarters<<16)
		binary.LittleEndian.PutUint64(dst[i][:], w&eighths|(w*byEighth)&(eighths<<8))
		at += width
	}
}

// unpackShorts is unpackBytes for values of up to 16 bits, four to a word.
func unpackShorts(dst [][16]byte, src []byte, width int) {
	half, byHalf := uint64(1)<<(2*width)-1, uint64(1)<<(32-2*width)
	quarters, byQuarter := (uint64(1)<<width-1)*everyWord, uint64(1)<<(16-width)
	spread := func(w uint64) uint64 {
		w = w&half | (w*byHalf)&(half<<32)
		return w&quarters | (w*byQuarter)&(quarters<<16)
	}
	at, middle, shift := 0, width>>1&15, width&1*4
	for i := range dst {
		group := (*[24]byte)(src[at : at+24])
		binary.LittleEndian.PutUint64(dst[i][:8], spread(binary.LittleEndian.Uint64(group[:])))
		binary.LittleEndian.PutUint64(dst[i][8:], spread(binary.LittleEndian.Uint64(group[middle:])>>shift))
		at += width
	}
}

// Highest returns the greatest of some codes, or zero if there are none.
func Highest[T uint8 | uint16 | uint32](codes []T) T {
	done, highest := highestVector(codes)
	for _, c := range codes[done:] {
		if c > highest { // seldom, so a branch is quicker than max
			highest = c
		}
	}
	return highest
}

// Extremes returns the least and the greatest of at least one value.
func Extremes(values []int64) (least, most int64) {
	done, least, most := extremesVector(values)
	for _, v := range values[done:] {
		least, most = min(least, v), max(most, v)
	}
	return least, most
}

// WidenSigned sets out[i] to values[i].
func WidenSigned(out []int64, values []int32) {
	out = out[:len(values)]
	for i := widenSignedVector(out, values); i < len(values); i++ {
		out[i] = int64(values[i])
	}
}
