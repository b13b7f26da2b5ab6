//go:build goexperiment.simd && amd64

package kernel

import (
	"math/bits"
	"simd/archsimd"
	"unsafe"
)

// MatchText sets bit j of masks[i][k] where byte j of block i of text equals
// set[k], and reports whether those blocks are all ASCII.
func MatchText(text []byte, set [4]byte, masks [][4]uint64) (ascii bool) {
	switch {
	case hasAVX512:
		return matchTextAVX512(text, set, masks)
	case hasAVX2:
		return matchTextAVX2(text, set, masks)
	}
	return matchTextPortable(text, set, masks)
}

// TextPositions writes the positions of the bits that are set in bitmap to out,
// in order. It needs, and may overwrite, TextBlock more elements after them.
func TextPositions(bitmap []uint64, out []uint32) {
	switch {
	case hasAVX512:
		textPositionsAVX512(bitmap, out)
	case hasAVX2 && crowded(bitmap) && spaced(bitmap):
		spacedPositionsAVX2(bitmap, out)
	case hasAVX2 && crowded(bitmap):
		textPositionsAVX2(bitmap, out)
	default:
		textPositionsPortable(bitmap, out)
	}
}

func matchTextAVX2(text []byte, set [4]byte, masks [][4]uint64) bool {
	start := unsafe.Pointer(unsafe.SliceData(text[:len(masks)*TextBlock]))
	a, b := archsimd.BroadcastUint8x32(set[0]), archsimd.BroadcastUint8x32(set[1])
	c, d := archsimd.BroadcastUint8x32(set[2]), archsimd.BroadcastUint8x32(set[3])
	top := archsimd.BroadcastUint8x32(0x80)
	seen := archsimd.BroadcastUint8x32(0)
	for i := range masks {
		lo := *(*archsimd.Uint8x32)(unsafe.Add(start, i*TextBlock))
		hi := *(*archsimd.Uint8x32)(unsafe.Add(start, i*TextBlock+32))
		seen = seen.Or(lo.Or(hi))
		m := &masks[i]
		m[0] = uint64(lo.Equal(a).ToBits()) | uint64(hi.Equal(a).ToBits())<<32
		m[1] = uint64(lo.Equal(b).ToBits()) | uint64(hi.Equal(b).ToBits())<<32
		m[2] = uint64(lo.Equal(c).ToBits()) | uint64(hi.Equal(c).ToBits())<<32
		m[3] = uint64(lo.Equal(d).ToBits()) | uint64(hi.Equal(d).ToBits())<<32
	}
	if seen.And(top).Equal(top).ToBits() != 0 { // a branch keeps the test before the clearing
		archsimd.ClearAVXUpperBits()
		return false
	}
	archsimd.ClearAVXUpperBits()
	return true
}

func matchTextAVX512(text []byte, set [4]byte, masks [][4]uint64) bool {
	start := unsafe.Pointer(unsafe.SliceData(text[:len(masks)*TextBlock]))
	a, b := archsimd.BroadcastUint8x64(set[0]), archsimd.BroadcastUint8x64(set[1])
	c, d := archsimd.BroadcastUint8x64(set[2]), archsimd.BroadcastUint8x64(set[3])
	top := archsimd.BroadcastUint8x64(0x80)
	seen := archsimd.BroadcastUint8x64(0)
	for i := range masks {
		block := *(*archsimd.Uint8x64)(unsafe.Add(start, i*TextBlock))
		seen = seen.Or(block)
		m := &masks[i]
		m[0] = block.Equal(a).ToBits()
		m[1] = block.Equal(b).ToBits()
		m[2] = block.Equal(c).ToBits()
		m[3] = block.Equal(d).ToBits()
	}
	ascii := seen.And(top).Equal(top).ToBits() == 0
	archsimd.ClearAVXUpperBits()
	return ascii
}

// textPositionsAVX512 compresses the numbers 0 to 63 by each word, and widens
// the survivors sixteen at a time.
func textPositionsAVX512(bitmap []uint64, out []uint32) {
	var numbers [TextBlock]uint8
	for i := range numbers {
		numbers[i] = uint8(i)
	}
	offsets := *(*archsimd.Uint8x64)(unsafe.Pointer(&numbers))
	base, step := archsimd.BroadcastUint32x16(0), archsimd.BroadcastUint32x16(TextBlock)
	n := 0
	for _, w := range bitmap {
		to := (*[4]archsimd.Uint32x16)(unsafe.Pointer((*[TextBlock]uint32)(out[n : n+TextBlock])))
		packed := offsets.Compress(archsimd.Mask8x64FromBits(w))
		to[0] = packed.GetLo().GetLo().ExtendToUint32().Add(base)
		count := bits.OnesCount64(w)
		if count > 16 {
			to[1] = packed.GetLo().GetHi().ExtendToUint32().Add(base)
			to[2] = packed.GetHi().GetLo().ExtendToUint32().Add(base)
			to[3] = packed.GetHi().GetHi().ExtendToUint32().Add(base)
		}
		n += count
		base = base.Add(step)
	}
	archsimd.ClearAVXUpperBits()
}

// crowded reports whether the first words have over four bits each. With fewer, it is
// quicker to visit each bit than each byte.
func crowded(bitmap []uint64) bool {
	sample, n := bitmap[:min(len(bitmap), 32)], 0
	for _, w := range sample {
		n += bits.OnesCount64(w)
	}
	return n > 4*len(sample)
}

func textPositionsAVX2(bitmap []uint64, out []uint32) {
	base, step := archsimd.BroadcastUint32x8(0), archsimd.BroadcastUint32x8(8)
	n := 0
	for _, w := range bitmap {
		_ = out[n+TextBlock-1]
		for range 4 {
			*vectorAt[archsimd.Uint32x8](out, n) = placesOf(uint8(w)).ExtendToUint32().Add(base)
			n, base = n+int(setCounts[uint8(w)]), base.Add(step)
			*vectorAt[archsimd.Uint32x8](out, n) = placesOf(uint8(w >> 8)).ExtendToUint32().Add(base)
			n, base, w = n+int(setCounts[uint8(w>>8)]), base.Add(step), w>>16
		}
	}
	archsimd.ClearAVXUpperBits()
}

// spaced reports whether no two neighbouring bits of a word are set, so that no byte has over four.
func spaced(bitmap []uint64) bool {
	var pairs uint64
	for ; len(bitmap) >= 4 && pairs == 0; bitmap = bitmap[4:] {
		pairs = bitmap[0]&(bitmap[0]>>1) | bitmap[1]&(bitmap[1]>>1) | bitmap[2]&(bitmap[2]>>1) | bitmap[3]&(bitmap[3]>>1)
	}
	for _, w := range bitmap[:min(len(bitmap), 3)] {
		pairs |= w & (w >> 1)
	}
	return pairs == 0
}

// spacedBits has the places of each byte's first four bits, and how many bytes they take.
var spacedBits = func() (all [256]struct {
	places  [4]uint32
	size, _ uintptr
}) {
	for b := range all {
		for i, place := range setBits[b][:4] {
			all[b].places[i], all[b].size = uint32(place), 4*uintptr(setCounts[b])
		}
	}
	return all
}()

func spacedPositionsAVX2(bitmap []uint64, out []uint32) {
	base, step := archsimd.BroadcastUint32x4(0), archsimd.BroadcastUint32x4(8)
	to, table := unsafe.Pointer(unsafe.SliceData(out)), &spacedBits
	put := func(b uint8) {
		entry := &table[b]
		*(*archsimd.Uint32x4)(to) = (*archsimd.Uint32x4)(unsafe.Pointer(entry)).Add(base)
		to, base = unsafe.Add(to, entry.size), base.Add(step)
	}
	for i := range bitmap {
		w := vectorAt[[8]uint8](bitmap, i)
		put(w[0])
		put(w[1])
		put(w[2])
		put(w[3])
		put(w[4])
		put(w[5])
		put(w[6])
		put(w[7])
	}
}
