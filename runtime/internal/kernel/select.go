package kernel

import (
	"math/bits"
	"unsafe"
)

// Lane is an integer as columns store it.
type Lane interface {
	uint8 | uint16 | uint32 | uint64
}

// vectorAt returns the vector, or array, that starts at s[i]. The caller has checked its end.
func vectorAt[V, T any](s []T, i int) *V {
	return (*V)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), i*int(unsafe.Sizeof(s[0]))))
}

// setBits lists the bits that are set in each byte, and setCounts says how many they are.
var setBits, setCounts = func() (places [256][8]uint16, counts [256]uint8) {
	for b := 1; b < len(places); b++ { // a byte is its highest bit after a smaller byte
		highest := bits.Len8(uint8(b)) - 1
		rest := b &^ (1 << highest)
		places[b], counts[b] = places[rest], counts[rest]+1
		places[b][counts[rest]] = uint16(highest)
	}
	return places, counts
}()

// Positions writes the positions of the set bits to out, and returns their number.
// It may use as many elements of out as the mask has bits.
func Positions(out []uint16, mask []uint64) int {
	out = out[:len(mask)*64]
	if n, ok := positionsVector(out, mask); ok {
		return n
	}
	return positions(out, mask)
}

func positions(out []uint16, mask []uint64) (n int) {
	for w, word := range mask {
		for i := w * 8; word != 0; word, i = word>>8, i+1 {
			n = appendPositions(out, n, i, uint8(word))
		}
	}
	return n
}

// appendPositions writes after the n so far those of byte i of a mask. It writes eight,
// needed or not, and so has no branch to mispredict.
func appendPositions(out []uint16, n, i int, b uint8) int {
	from, to := (*[2]uint64)(unsafe.Pointer(&setBits[b])), (*[2]uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(out)), 2*n))
	base := uint64(i) * 0x0008000800080008
	to[0], to[1] = from[0]+base, from[1]+base
	return n + int(setCounts[b])
}

// Compact moves rows[i] to the front for each bit i that is set, and returns their number.
func Compact(rows []uint16, keep []uint64) int {
	done, n := compactVector(rows, keep)
	for w := done / 64; w < len(keep); w++ {
		for word := keep[w]; word != 0; word &= word - 1 {
			rows[n] = rows[w*64+bits.TrailingZeros64(word)]
			n++
		}
	}
	return n
}

// Widen writes base plus each value to out.
func Widen[T Lane](out []int64, values []T, base int64) {
	out = out[:len(values)]
	i, _ := widenVector(out, values, base, nil)
	for ; i+4 <= len(values); i += 4 {
		to, v := vectorAt[[4]int64](out, i), vectorAt[[4]T](values, i)
		to[0], to[1], to[2], to[3] = base+int64(v[0]), base+int64(v[1]), base+int64(v[2]), base+int64(v[3])
	}
	for ; i < len(values); i++ {
		out[i] = base + int64(values[i])
	}
}

// Gather writes base plus the value at each of the rows, which ascend, to out. If mask
// is not nil it selects the same rows, and lets a dense selection be done with vectors.
// It may use as many elements of out as there are values.
func Gather[T Lane](out []int64, values []T, base int64, rows []uint16, mask []uint64) {
	i := 0
	if mask != nil && len(rows) > len(values)/3 {
		_, i = widenVector(out, values, base, mask)
	}
	gather(out[i:], values, base, rows[i:])
}

// Pick writes the value at each of the rows, which ascend, to out, and returns those.
func Pick[T Lane](out, values []T, rows []uint16) []T {
	gather(out, values, 0, rows)
	return out[:len(rows)]
}

// gather is unrolled and unchecked: the fewer its instructions, the more cache misses overlap.
func gather[Out Lane | int64, T Lane](out []Out, values []T, base Out, rows []uint16) {
	if len(rows) == 0 {
		return
	}
	out, _ = out[:len(rows)], values[rows[len(rows)-1]]
	i := 0
	for ; i+4 <= len(rows); i += 4 {
		to, at := vectorAt[[4]Out](out, i), vectorAt[[4]uint16](rows, i)
		to[0] = base + Out(*vectorAt[T](values, int(at[0])))
		to[1] = base + Out(*vectorAt[T](values, int(at[1])))
		to[2] = base + Out(*vectorAt[T](values, int(at[2])))
		to[3] = base + Out(*vectorAt[T](values, int(at[3])))
	}
	for ; i < len(rows); i++ {
		out[i] = base + Out(values[rows[i]])
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
