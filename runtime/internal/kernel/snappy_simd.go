//go:build goexperiment.simd && amd64

package kernel

import (
	"math/bits"
	"simd/archsimd"
	"sync"
	"unsafe"
)

func hasVectorSnappy() bool { return hasAVX2 }

const (
	roundWindows  = 28                   // of 64 bytes of input; SnappySlack has room for them
	roundElements = 32*roundWindows + 64 // each has two bytes at least
)

// A round is some elements on their way through short loops that find, place, trace
// and move them. No turn of a loop waits for much of the last, so many run at once.
type round struct {
	count    int
	operands [roundElements]uint32 // the four bytes after each tag
	lengths  [roundElements]uint32
	starts   [roundElements]uint32 // in the output, from the round's first byte
	sources  [roundElements]int32  // from the same byte
	tags     [roundElements]uint8

	irregular [roundElements / 8]uint8 // bits of those that one short move cannot do
}

var rounds = sync.Pool{New: func() any {
	patternsMade.Do(makePatterns)
	return new(round)
}}

// expandVector goes on to n bytes, or to near the end of the input.
func (z *Snappy) expandVector(n int) bool {
	if hasAVX2 && !hasAVX512 {
		return z.expandBySteps(n)
	}
	if !hasAVX512 || len(z.src) < 256 || z.written >= n || len(z.dst) > 1<<30 {
		return true
	}
	ok := z.expandPortable(min(64, len(z.dst))) // for moveNear to look back at
	// Literals are staged behind the output, so that one base and 32 bits reach any source.
	stage := len(z.dst) + 64
	r := rounds.Get().(*round)
	defer rounds.Put(r)
	for ok && z.written < n && len(z.src) >= 128 {
		stopped := r.find(z.src[:min(len(z.src), 64*roundWindows+64)], z.dst[stage:cap(z.dst)])
		r.place()
		end := r.starts[r.count]
		read, wrote := int(end>>16), int(uint16(end))
		near, sound := r.trace(z.written, stage-z.written)
		if ok = sound && wrote <= len(z.dst)-z.written; ok {
			if out := unsafe.Pointer(&z.dst[:stage][z.written]); near > r.count/6 {
				r.moveNear(out, stage-z.written)
			} else {
				r.move(out)
			}
			z.written, z.src = z.written+wrote, z.src[read:]
		}
		archsimd.ClearAVXUpperBits()
		ok = ok && (!stopped || z.element())
	}
	return ok
}

// byKind returns a table to be indexed by tags.
func byKind(literal, copy1, copy2, copy4 int) wordTable {
	return wordsOf(func(tag int) int { return [...]int{literal, copy1, copy2, copy4}[tag&3] })
}

var (
	inWindow     = bytesOf(func(i int) int { return i })
	pastWindow   = bytesOf(func(i int) int { return 64 + i })
	firstWords   = bytesOf(func(i int) int { return i / 4 })
	secondWords  = bytesOf(func(i int) int { return 16 + i/4 })
	afterTag     = bytesOf(func(i int) int { return 1 + i%4 })
	copySizes    = bytesOf(func(tag int) int { return [...]int{0, 2, 3, 5}[tag&3] })
	literalSizes = bytesOf(func(upper int) int {
		if upper >= snappyShortLiteral {
			return 0 // the walk gets no further
		}
		return upper + 2
	})

	one, two, three, seven      = every(1), every(2), every(3), every(7)
	fifteen, sixteen, sixtyFour = every(15), every(16), every(64)
	lowHalf                     = every(1<<16 - 1)
)

// find lists the elements that start in all but the last window of src, which it copies
// to stage. It reports whether a long literal stopped it early.
//
// It takes each byte of a window for a tag, and works out where the next element would
// start. Applying that table to itself gives the second next, then the fourth, and so on,
// and element k is reached by the steps that add up to k. A place past the window stays.
func (r *round) find(src, stage []byte) (stopped bool) {
	var (
		outside, window = pastWindow.load(), archsimd.BroadcastUint8x64(64)
		zero, entry     archsimd.Uint8x64

		by1, by2 = archsimd.Mask8x64FromBits(0xaaaaaaaa), archsimd.Mask8x64FromBits(0xcccccccc)
		by4, by8 = archsimd.Mask8x64FromBits(0xf0f0f0f0), archsimd.Mask8x64FromBits(0xff00ff00)
		by16     = archsimd.Mask8x64FromBits(0xffff0000)
	)
	count := 0
	stage = stage[:len(src)]
	for at := 0; at+128 <= len(src) && !stopped; at += 64 {
		in, more := *vectorAt[archsimd.Uint8x64](src, at), *vectorAt[archsimd.Uint8x64](src, at+64)
		*vectorAt[archsimd.Uint8x64](stage, at), *vectorAt[archsimd.Uint8x64](stage, at+64) = in, more
		sizes := copySizes.load().Permute(in)
		uppers := in.AsUint32x16().ShiftRight(two.load()).AsUint8x64()
		sizes = literalSizes.load().Permute(uppers).Merge(sizes, sizes.Equal(zero))

		step := inWindow.load().Add(sizes)
		starts := step.Permute(entry).Merge(entry, by1)
		step = step.ConcatPermute(outside, step)
		starts = step.ConcatPermute(outside, starts).Merge(starts, by2)
		step = step.ConcatPermute(outside, step)
		starts = step.ConcatPermute(outside, starts).Merge(starts, by4)
		step = step.ConcatPermute(outside, step)
		starts = step.ConcatPermute(outside, starts).Merge(starts, by8)
		step = step.ConcatPermute(outside, step)
		starts = step.ConcatPermute(outside, starts).Merge(starts, by16)
		exit := step.ConcatPermute(outside, step).Permute(entry)

		*vectorAt[archsimd.Uint8x32](r.tags[:], count) = in.Permute(starts).GetLo()
		operands := vectorAt[[2]archsimd.Uint8x64](r.operands[:], count)
		operands[0] = in.ConcatPermute(more, starts.Permute(firstWords.load()).Add(afterTag.load()))
		operands[1] = in.ConcatPermute(more, starts.Permute(secondWords.load()).Add(afterTag.load()))
		count += bits.Len32(uint32(starts.Less(exit).ToBits()))
		stopped, entry = exit.Less(window).ToBits() != 0, exit.Sub(window)
	}
	r.count = count
	*vectorAt[archsimd.Uint8x16](r.tags[:], count) = archsimd.Uint8x16{} // harmless literals fill the last vector
	return stopped
}

var (
	// An element has its length in the low half of a word, and its size in the input in the high one.
	lengthBits   = byKind(63, 7, 63, 63)
	lengthWeight = byKind(1<<16+1, 1, 1, 1)
	leastLength  = byKind(2<<16+1, 2<<16+4, 3<<16+1, 5<<16+1)

	back1, back2 = wordsOf(func(i int) int { return 15 + i }), wordsOf(func(i int) int { return 14 + i })
	back4, back8 = wordsOf(func(i int) int { return 12 + i }), wordsOf(func(i int) int { return 8 + i })
)

// place sets the lengths, and their running sums as the starts. Until trace, the high half
// of a start is the element's place in the input. One start more tells the round's end.
func (r *round) place() {
	var zero, total archsimd.Uint32x16
	for i, count := 0, r.count; i <= count; i += 16 {
		tag := vectorAt[archsimd.Uint8x16](r.tags[:], i).ExtendToUint32()
		length := tag.ShiftRight(two.load()).And(lengthBits.load().Permute(tag))
		length = length.Mul(lengthWeight.load().Permute(tag)).Add(leastLength.load().Permute(tag))
		sums := length.Add(zero.ConcatPermute(length, back1.load()))
		sums = sums.Add(zero.ConcatPermute(sums, back2.load()))
		sums = sums.Add(zero.ConcatPermute(sums, back4.load()))
		sums = sums.Add(zero.ConcatPermute(sums, back8.load()))
		*vectorAt[archsimd.Uint32x16](r.starts[:], i) = total.Sub(length).Add(sums)
		*vectorAt[archsimd.Uint32x16](r.lengths[:], i) = length.And(lowHalf.load())
		total = total.Add(sums.Permute(fifteen.load()))
	}
}

var (
	offsetInOperand = byKind(0, 1<<8-1, 1<<16-1, 1<<32-1)
	offsetInTag     = byKind(0, 7<<8, 0, 0)
	literalOffset   = byKind(64, 0, 0, 0) // sound, and neither near nor overlapping
)

// trace sets the sources, and reports whether they all lie in the output written so far.
// It counts roughly the copies whose source is still on its way to memory.
func (r *round) trace(written, stage int) (near int, sound bool) {
	before, staged := archsimd.BroadcastUint32x16(uint32(written)), archsimd.BroadcastUint32x16(uint32(stage+1))
	var (
		zero, nears archsimd.Uint32x16
		unsound     uint16
	)
	for i, count := 0, r.count; i <= count; i += 16 {
		tag := vectorAt[archsimd.Uint8x16](r.tags[:], i).ExtendToUint32()
		start, length := vectorAt[archsimd.Uint32x16](r.starts[:], i), *vectorAt[archsimd.Uint32x16](r.lengths[:], i)
		in, out := start.ShiftRight(sixteen.load()), start.And(lowHalf.load())
		ifLiteral := literalOffset.load().Permute(tag)
		offset := vectorAt[archsimd.Uint32x16](r.operands[:], i).And(offsetInOperand.load().Permute(tag)).
			Or(tag.ShiftLeft(three.load()).And(offsetInTag.load().Permute(tag))).Or(ifLiteral)
		*start = out
		*vectorAt[archsimd.Uint32x16](r.sources[:], i) = out.Sub(offset).Merge(staged.Add(in), ifLiteral.Equal(zero))

		reach := offset.Min(sixteen.load())
		*vectorAt[uint16](r.irregular[:], i>>3) = length.Greater(reach).ToBits()
		nears = nears.Add(one.load()).Merge(nears, offset.Less(sixteen.load()))
		unsound |= offset.Sub(one.load()).GreaterEqual(before.Add(out)).ToBits()
	}
	var lanes wordTable
	*vectorAt[archsimd.Uint32x16](lanes[:], 0) = nears
	return 4 * int(lanes[0]+lanes[1]+lanes[6]+lanes[7]), unsound == 0
}
