//go:build goexperiment.simd && amd64

package kernel

import (
	"simd/archsimd"
	"sync"
	"unsafe"
)

// repeating counts round and round, with each period from 1 to 64.
var repeating [64]byteTable

// A pattern belongs to one offset. For the 64 bytes before an element and the 64 from its
// start on, it says where each is found among the 64 before and the 64 at its source.
// Offsets from 1 to 64 use only the former. All others, and literals, share the last pattern.
var patterns [65][2]byteTable

// Only a job that decodes Snappy with AVX-512 pays for the tables.
var patternsMade sync.Once

func makePatterns() {
	for back := range repeating {
		repeating[back] = bytesOf(func(i int) int { return i % (back + 1) })
		patterns[back] = [2]byteTable{inWindow, bytesOf(func(i int) int { return 63 - back + int(repeating[back][i]) })}
	}
	patterns[64] = [2]byteTable{inWindow, pastWindow}
}

// move writes the elements in turn. Each may write past its end, which the next mends.
func (r *round) move(out unsafe.Pointer) {
	short := func(start uint32, source int32) {
		*(*archsimd.Uint8x16)(unsafe.Add(out, start)) = *(*archsimd.Uint8x16)(unsafe.Add(out, source))
	}
	for i, count := 0, r.count; i < count; i += 8 {
		starts, sources := vectorAt[[8]uint32](r.starts[:], i), vectorAt[[8]int32](r.sources[:], i)
		if r.irregular[i>>3] != 0 || i+8 > count {
			for k := range min(8, count-i) {
				// An offset up to 64 repeats with that period, and any longer one seems to.
				period := &repeating[min(starts[k]-uint32(sources[k])-1, 63)]
				*(*archsimd.Uint8x64)(unsafe.Add(out, starts[k])) = (*archsimd.Uint8x64)(unsafe.Add(out, sources[k])).Permute(period.load())
			}
			continue
		}
		short(starts[0], sources[0])
		short(starts[1], sources[1])
		short(starts[2], sources[2])
		short(starts[3], sources[3])
		short(starts[4], sources[4])
		short(starts[5], sources[5])
		short(starts[6], sources[6])
		short(starts[7], sources[7])
	}
}

// moveNear is move for sorted numbers and the like, whose copies reach only just behind
// them. To load what was just stored in pieces is slow, so the last 64 bytes are kept in
// a register. Two elements are combined before they touch it, which halves the wait for it.
func (r *round) moveNear(out unsafe.Pointer, stage int) {
	// An operand becomes the place in the patterns of the 64 bytes that end with the element.
	idle := archsimd.BroadcastUint32x16(uint32(stage))
	count := r.count
	for i := 0; i <= count; i += 16 {
		source := vectorAt[archsimd.Uint32x16](r.sources[:], i)
		back := vectorAt[archsimd.Uint32x16](r.starts[:], i).Sub(*source).Sub(one.load()).Min(sixtyFour.load())
		*source = idle.Merge(*source, back.Less(sixtyFour.load()))
		*vectorAt[archsimd.Uint32x16](r.operands[:], i) = back.ShiftLeft(seven.load()).Add(*vectorAt[archsimd.Uint32x16](r.lengths[:], i))
	}
	r.operands[count], r.starts[count+1] = 0, r.starts[count]

	behind, table := unsafe.Add(out, -64), unsafe.Pointer(&patterns)
	recent, outside := *(*archsimd.Uint8x64)(behind), pastWindow.load()
	for i := 0; i < count; i += 2 {
		starts, sources, places := vectorAt[[3]uint32](r.starts[:], i), vectorAt[[2]int32](r.sources[:], i), vectorAt[[2]uint32](r.operands[:], i)
		a, fromA := *(*archsimd.Uint8x64)(unsafe.Add(out, sources[0])), *(*archsimd.Uint8x64)(unsafe.Add(table, places[0]))
		fromB := *(*archsimd.Uint8x64)(unsafe.Add(table, places[1]))
		if starts[2]-starts[0] > 64 {
			recent = recent.ConcatPermute(a, fromA)
			*(*archsimd.Uint8x64)(unsafe.Add(behind, starts[1])) = recent
			recent = recent.ConcatPermute(*(*archsimd.Uint8x64)(unsafe.Add(out, sources[1])), fromB)
		} else {
			fresh := a.Permute(fromA).ConcatPermute(*(*archsimd.Uint8x64)(unsafe.Add(out, sources[1])), fromB)
			from := fromA.ConcatPermute(outside, fromB)
			recent = recent.ConcatPermute(fresh, from.Merge(outside, from.Less(archsimd.BroadcastUint8x64(64))))
		}
		*(*archsimd.Uint8x64)(unsafe.Add(behind, starts[2])) = recent
	}
}
