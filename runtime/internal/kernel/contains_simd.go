//go:build goexperiment.simd && amd64

package kernel

import (
	"math/bits"
	"simd/archsimd"
)

// sightVector notes where, from at on, three bytes of the needle are in place. It stops
// when out is full or the text is nearly over, and returns where to go on. Its loops
// have no branch that depends on the text.
func sightVector(out *[64]sighting, text []byte, at int, needle string) (n, next int) {
	middle, last := len(needle)/2, len(needle)-1
	end := len(text) - last - 64
	switch {
	case hasAVX512:
		a, b, c := archsimd.BroadcastUint8x64(needle[0]), archsimd.BroadcastUint8x64(needle[middle]), archsimd.BroadcastUint8x64(needle[last])
		for ; at <= end && n < len(out); at += 64 {
			starts := vectorAt[archsimd.Uint8x64](text, at).Equal(a).ToBits() &
				vectorAt[archsimd.Uint8x64](text, at+middle).Equal(b).ToBits() &
				vectorAt[archsimd.Uint8x64](text, at+last).Equal(c).ToBits()
			out[n%64] = sighting{at, starts}
			n += int(bit(starts != 0))
		}
	case hasAVX2:
		a, b, c := archsimd.BroadcastUint8x32(needle[0]), archsimd.BroadcastUint8x32(needle[middle]), archsimd.BroadcastUint8x32(needle[last])
		for ; at <= end && n < len(out); at += 32 {
			starts := vectorAt[archsimd.Uint8x32](text, at).Equal(a).ToBits() &
				vectorAt[archsimd.Uint8x32](text, at+middle).Equal(b).ToBits() &
				vectorAt[archsimd.Uint8x32](text, at+last).Equal(c).ToBits()
			out[n%64] = sighting{at, uint64(starts)}
			n += int(bit(starts != 0))
		}
	default:
		return 0, at
	}
	archsimd.ClearAVXUpperBits()
	return n, at
}

func countBelowVector(values []uint32, limit uint32) (n int) {
	if !hasAVX512 {
		return 0
	}
	bound := archsimd.BroadcastUint32x16(limit)
	for ; n+32 <= len(values); n += 32 {
		v := vectorAt[[2]archsimd.Uint32x16](values, n)
		if reached := uint32(v[0].GreaterEqual(bound).ToBits()) | uint32(v[1].GreaterEqual(bound).ToBits())<<16; reached != 0 {
			n += bits.TrailingZeros32(reached)
			break
		}
	}
	archsimd.ClearAVXUpperBits()
	return n
}
