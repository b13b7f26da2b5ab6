//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"sync"
	"unsafe"
)

const (
	walkBytes  = 2048 // of input
	walkMargin = 128  // of input and output, which a step may touch past its own

	stepLiteral  = 4  // the longest that is part of a step
	stepBytes    = 16 // the most that a step writes, unless it repeats a word
	longestShort = 64 // of all elements but long literals
	maxExpansion = 22 // a copy of 64 bytes takes 3
)

// A walk is how a block is expanded with AVX2. Its step is a copy, with the short literal
// before it if there is one: in a column of numbers, just one value. Vectors decode the
// step that would start at each byte, so that going to the next one waits for a single load.
type walk struct {
	sizes, lengths [walkBytes + 32]uint8  // in the input, and in the output
	offsets        [walkBytes + 32]uint16 // zero where no step starts

	literalMasks [256]uint64 // by a step's first byte
}

var walks = sync.Pool{New: func() any {
	w := new(walk)
	for length := 1; length <= stepLiteral; length++ {
		w.literalMasks[(length-1)<<2] = 1<<(8*length) - 1
	}
	return w
}}

// expandBySteps goes on to n bytes, or to near the end of the input.
func (z *Snappy) expandBySteps(n int) bool {
	w := walks.Get().(*walk)
	defer walks.Put(w)
	for z.written < n && len(z.src) > walkMargin {
		// So little input is taken that no step has to look for the end of the output.
		end := min(walkBytes, len(z.src)-walkMargin, (cap(z.dst)-walkMargin-z.written)/maxExpansion)
		w.measure(z.src, end)
		if !w.expand(z, end) {
			return false
		}
	}
	return true
}

var (
	laneNumbers       = bytesOf(func(i int) int { return i % 16 })
	shortLiteralSizes = bytesOf(func(i int) int { return [4]int{i%16/4 + 2}[i%4] })
	copyLengthBits    = bytesOf(func(kind int) int { return [4]int{0, 7, 63}[kind%4] })
	leastCopyLengths  = bytesOf(func(kind int) int { return [4]int{0, 4, 1}[kind%4] })
	isShortCopy       = bytesOf(func(kind int) int { return [4]int{0, 255, 255}[kind%4] })
	offsetBitsInTag   = bytesOf(func(kind int) int { return [4]int{snappyCopy1: 7}[kind%4] })
	offsetBitsInLast  = bytesOf(func(kind int) int { return [4]int{snappyCopy2: 255}[kind%4] })
)

// measure decodes the steps that would start before end.
func (w *walk) measure(src []byte, end int) {
	// A shuffle gives zero for an index with its top bit set, which this sets in any past 15.
	pastLane, lane := archsimd.BroadcastUint8x32(0x70), archsimd.BroadcastUint8x32(16)
	one, kindBits := archsimd.BroadcastUint8x32(1), archsimd.BroadcastUint8x32(3)
	// Multiplications stand in for shifts by a number, which would stall some CPUs.
	downBy2, downBy5 := archsimd.BroadcastUint16x16(1<<(16-2)), archsimd.BroadcastUint16x16(1<<(16-5))
	for at := 0; at < end; at += 32 {
		in := unsafe.Pointer(vectorAt[byte](src, at))
		literal := shuffle(shortLiteralSizes.half(), bytesAt(in, 0).AddSaturated(pastLane))
		place := laneNumbers.half().Add(literal)
		here, next := place.Add(pastLane), place.Sub(lane)
		tag := shuffle(bytesAt(in, 0), here).Or(shuffle(bytesAt(in, 16), next))
		low := shuffle(bytesAt(in, 1), here).Or(shuffle(bytesAt(in, 17), next))
		high := shuffle(bytesAt(in, 2), here).Or(shuffle(bytesAt(in, 18), next))

		kind := tag.And(kindBits)
		*vectorAt[archsimd.Uint8x32](w.sizes[:], at) = literal.Add(kind).Add(one)
		length := tag.AsUint16x16().MulHigh(downBy2).AsUint8x32().And(shuffle(copyLengthBits.half(), kind))
		*vectorAt[archsimd.Uint8x32](w.lengths[:], at) = length.Add(shuffle(leastCopyLengths.half(), kind)).Add(literal.SubSaturated(one))

		inTag := tag.AsUint16x16().MulHigh(downBy5).AsUint8x32().And(shuffle(offsetBitsInTag.half(), kind))
		low, high = low.And(shuffle(isShortCopy.half(), kind)), high.And(shuffle(offsetBitsInLast.half(), kind)).Or(inTag)
		offsets := vectorAt[[2]archsimd.Uint16x16](w.offsets[:], at)
		offsets[0] = low.GetLo().ExtendToUint16().Or(high.GetLo().ExtendToUint16().ShiftAllLeft(8))
		offsets[1] = low.GetHi().ExtendToUint16().Or(high.GetHi().ExtendToUint16().ShiftAllLeft(8))
	}
	archsimd.ClearAVXUpperBits()
}

func bytesAt(base unsafe.Pointer, i int) archsimd.Uint8x32 {
	return *(*archsimd.Uint8x32)(unsafe.Add(base, i))
}

func shuffle(from, by archsimd.Uint8x32) archsimd.Uint8x32 {
	return from.PermuteOrZeroGrouped(by.AsInt8x32())
}

// expand takes the steps that were measured, and reports whether they are sound.
func (w *walk) expand(z *Snappy, end int) bool {
	src, read, written := z.src, 0, z.written
	in, out := unsafe.Pointer(unsafe.SliceData(src)), unsafe.Pointer(unsafe.SliceData(z.dst))
	for read < end {
		tag, offset := src[read], int(w.offsets[read])
		switch literal := int(tag>>2) + 1; {
		case tag&3 == snappyLiteral && literal <= snappyShortLiteral:
			*vectorAt[[longestShort]byte](z.dst, written) = [longestShort]byte(src[read+1:])
			read, written = read+1+literal, written+literal
		case offset > 0 && offset <= written:
			if copyShort(unsafe.Add(out, written), offset, int(w.lengths[read])); offset == 8 {
				z.runs++
			}
			read, written = read+int(w.sizes[read]), written+int(w.lengths[read])
		default:
			if z.src, z.written = src[read:], written; written > len(z.dst) || !z.element() {
				return false
			}
			read, written = len(src)-len(z.src), z.written
		}
		if z.runs < manyRuns {
			read, written = takeSteps[[stepBytes]byte](w, in, out, read, written, end)
		} else {
			read, written = takeSteps[[longestShort]byte](w, in, out, read, written, end)
		}
	}
	z.src, z.written = src[read:], min(written, len(z.dst))
	return written <= len(z.dst)
}

// manyRuns of one word show that a block is worth steps that can write them.
const manyRuns = 16

func wordAt(base unsafe.Pointer, i int) *uint64 { return (*uint64)(unsafe.Add(base, i)) }

// takeSteps goes on to end, or to a step that it cannot take. Each writes a whole Span,
// and the next mends what was too much. A longer span lets a step repeat one word, as sorted
// keys do, but slows all others.
//
// A literal and its copy are joined in a register. A later copy of that word then gets it
// straight from the store, where two stores would make it wait for the cache.
func takeSteps[Span [stepBytes]byte | [longestShort]byte](w *walk, in, out unsafe.Pointer, read, written, end int) (int, int) {
	var span Span
	for _ = w.sizes[0]; read < end; {
		offset, length, size := int(*vectorAt[uint16](w.offsets[:], read)), int(*vectorAt[uint8](w.lengths[:], read)), int(*vectorAt[uint8](w.sizes[:], read))
		from := written - offset
		if offset < 8 || from < 0 {
			break
		}
		word := *wordAt(out, from)
		word ^= (word ^ *wordAt(in, read+1)) & w.literalMasks[*(*uint8)(unsafe.Add(in, read))]
		*wordAt(out, written) = word
		*wordAt(out, written+8) = *wordAt(out, from+8)
		longest := stepBytes
		if len(span) > stepBytes {
			rest := (*[6]uint64)(unsafe.Add(out, written+stepBytes))
			rest[0], rest[1], rest[2], rest[3], rest[4], rest[5] = word, word, word, word, word, word
			if offset == 8 {
				longest = len(span)
			}
		}
		if length > longest {
			if len(span) == stepBytes && offset == 8 {
				break // to be counted
			}
			for i := stepBytes; i < length; i += 8 {
				*wordAt(out, written+i) = *wordAt(out, from+i)
			}
		}
		read, written = read+size, written+length
	}
	return read, written
}

// copyShort repeats up to 64 bytes of output, and may write past them.
func copyShort(to unsafe.Pointer, offset, length int) {
	switch from := unsafe.Add(to, -offset); {
	case offset >= longestShort:
		*(*[4]archsimd.Uint8x16)(to) = *(*[4]archsimd.Uint8x16)(from)
	case offset >= 8:
		for i := 0; i < length; i += 8 {
			*wordAt(to, i) = *wordAt(from, i)
		}
	default:
		period := uint(8*offset) & 63
		word := *wordAt(from, 0) & (1<<period - 1)
		for ; period < 64; period *= 2 {
			word |= word << period
		}
		for i, whole := 0, int([8]uint8{0, 8, 8, 6, 8, 5, 6, 7}[offset&7]); i < length; i += whole {
			*wordAt(to, i) = word
		}
	}
}
