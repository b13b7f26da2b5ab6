//go:build goexperiment.simd && amd64

package kernel

import (
	"math/bits"
	"simd/archsimd"
)

// sight is sightPortable. Its loops have no branch that depends on the text.
func sight(out *[64]sighting, text []byte, at int, needle string) (n, next int) {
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
		for ; at <= end && n < len(out); at += 64 {
			x, y, z := vectorAt[[2]archsimd.Uint8x32](text, at), vectorAt[[2]archsimd.Uint8x32](text, at+middle), vectorAt[[2]archsimd.Uint8x32](text, at+last)
			starts := uint64(x[0].Equal(a).And(y[0].Equal(b)).And(z[0].Equal(c)).ToBits()) |
				uint64(x[1].Equal(a).And(y[1].Equal(b)).And(z[1].Equal(c)).ToBits())<<32
			out[n&63] = sighting{at, starts}
			n += int(bit(starts != 0))
		}
	default:
		return sightPortable(out, text, at, needle)
	}
	archsimd.ClearAVXUpperBits()
	return n, at
}

func countBelowVector(values []uint32, limit uint32) (n int) {
	if !hasAVX512 {
		return countBelowAVX2(values, limit)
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

func countBelowAVX2(values []uint32, limit uint32) (n int) {
	if !hasAVX2 {
		return 0
	}
	bound := archsimd.BroadcastUint32x8(limit)
	reaches := func(v archsimd.Uint32x8) uint32 { return uint32(v.Min(bound).Equal(bound).ToBits()) }
	for ; n+32 <= len(values); n += 32 {
		v := vectorAt[[4]archsimd.Uint32x8](values, n)
		if reached := reaches(v[0]) | reaches(v[1])<<8 | reaches(v[2])<<16 | reaches(v[3])<<24; reached != 0 {
			n += bits.TrailingZeros32(reached)
			break
		}
	}
	archsimd.ClearAVXUpperBits()
	return n
}
