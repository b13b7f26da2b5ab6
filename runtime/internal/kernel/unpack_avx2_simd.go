//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"slices"
	"sync"
	"unsafe"
)

// A pairing unpacks two values into each lane of twice their size: the bytes of the even one
// are shuffled there and moved down to its bottom, and those of the odd one up to its middle.
type pairing struct{ even, odd, down, up, evenBits, oddBits [32]uint8 }

// pairings returns those for values of one or two bytes. The former are moved by
// multiplying, since AVX2 cannot shift lanes of 16 bits by different counts.
func pairings(size int) (byWidth [17]pairing) {
	put := func(lane []uint8, n int) {
		for i := range 2 * size {
			lane[i] = uint8(n >> (8 * i))
		}
	}
	for width := range 8*size + 1 {
		p := &byWidth[width]
		for at := 0; at < 32; at += 2 * size {
			even := at % 16 / size * width
			odd, first := even+width, (even-1)>>3 // so that there is always a move down
			for i := range 2 * size {
				p.even[at+i], p.odd[at+i] = uint8(first+i), uint8(odd/8+i)
			}
			down, up := even-8*first, 8*size-odd%8
			if size == 1 {
				down, up = 1<<(16-down), 1<<up
			}
			put(p.down[at:], down)
			put(p.up[at:], up)
			put(p.evenBits[at:], 1<<width-1)
			put(p.oddBits[at:], (1<<width-1)<<(8*size))
		}
	}
	return byWidth
}

var (
	bytePairings, shortPairings [17]pairing
	pairingsMade                sync.Once
)

func makePairings() { bytePairings, shortPairings = pairings(1), pairings(2) }

func unpackAVX2[T uint8 | uint16](dst []T, src []byte, width int) bool {
	lanes := 32 / int(unsafe.Sizeof(dst[0]))
	if !hasAVX2 || len(dst) < lanes {
		return false
	}
	pairingsMade.Do(makePairings)
	p := &bytePairings[width]
	if lanes == 16 {
		p = &shortPairings[width]
	}
	v := (*[6]archsimd.Uint8x32)(unsafe.Pointer(p))
	even, odd, down, up, evenBits, oddBits := v[0], v[1], v[2], v[3], v[4], v[5]
	for next := 0; next < len(dst); next += lanes {
		i := min(next, len(dst)-lanes)
		at := i >> 3 * width
		in := vectorAt[archsimd.Uint8x32](src, at).SetHi(*vectorAt[archsimd.Uint8x16](src, at+lanes/16*width))
		a, b := shuffle(in, even), shuffle(in, odd)
		if lanes == 32 {
			a, b = a.AsUint16x16().MulHigh(down.AsUint16x16()).AsUint8x32(), b.AsUint16x16().Mul(up.AsUint16x16()).AsUint8x32()
		} else {
			a, b = a.AsUint32x8().ShiftRight(down.AsUint32x8()).AsUint8x32(), b.AsUint32x8().ShiftLeft(up.AsUint32x8()).AsUint8x32()
		}
		*vectorAt[archsimd.Uint8x32](dst, i) = a.And(evenBits).Or(b.And(oddBits))
	}
	archsimd.ClearAVXUpperBits()
	return true
}

func highestAVX2[T uint8 | uint16 | uint32](codes []T) (done int, highest T) {
	var each [32]T
	lanes := 32 / int(unsafe.Sizeof(highest))
	if !hasAVX2 || len(codes) < lanes {
		return 0, 0
	}
	done = highestOfLanes(each[:lanes], codes)
	return done, slices.Max(each[:lanes])
}

// highestOfLanes is apart from its caller, which clears memory with SSE.
//
//go:noinline
func highestOfLanes[T uint8 | uint16 | uint32](each, codes []T) (done int) {
	lanes := 32 / int(unsafe.Sizeof(codes[0]))
	most := *vectorAt[archsimd.Uint8x32](codes, 0)
	for ; done+lanes <= len(codes); done += lanes {
		switch v := *vectorAt[archsimd.Uint8x32](codes, done); lanes {
		case 32:
			most = most.Max(v)
		case 16:
			most = most.AsUint16x16().Max(v.AsUint16x16()).AsUint8x32()
		default:
			most = most.AsUint32x8().Max(v.AsUint32x8()).AsUint8x32()
		}
	}
	*vectorAt[archsimd.Uint8x32](each, 0) = most
	archsimd.ClearAVXUpperBits()
	return done
}

func extremesAVX2(values []int64) (done int, least, most int64) {
	if !hasAVX2 || len(values) < 8 {
		return 0, values[0], values[0]
	}
	var each [8]int64
	done = extremesOfLanes(&each, values)
	return done, slices.Min(each[:4]), slices.Max(each[4:])
}

// extremesOfLanes orders each two vectors first, which saves a quarter of the comparisons.
//
//go:noinline
func extremesOfLanes(each *[8]int64, values []int64) (done int) {
	lo, hi := *vectorAt[archsimd.Int64x4](values, 0), *vectorAt[archsimd.Int64x4](values, 0)
	for ; done+8 <= len(values); done += 8 {
		v := vectorAt[[2]archsimd.Int64x4](values, done)
		swap := v[0].Greater(v[1])
		less, greater := v[1].Merge(v[0], swap), v[0].Merge(v[1], swap)
		lo, hi = less.Merge(lo, lo.Greater(less)), greater.Merge(hi, greater.Greater(hi))
	}
	*vectorAt[archsimd.Int64x4](each[:], 0), *vectorAt[archsimd.Int64x4](each[:], 4) = lo, hi
	archsimd.ClearAVXUpperBits()
	return done
}

func widenSignedAVX2(out []int64, values []int32) (done int) {
	if !hasAVX2 {
		return 0
	}
	for ; done+4 <= len(values); done += 4 {
		*vectorAt[archsimd.Int64x4](out, done) = vectorAt[archsimd.Int32x4](values, done).ExtendToInt64()
	}
	archsimd.ClearAVXUpperBits()
	return done
}
