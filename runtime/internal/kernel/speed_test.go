package kernel

import (
	"math/rand/v2"
	"testing"
)

func benchmarkLane[T Lane](b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	values, sorted, out, scratch := make([]T, 1024), make([]T, 1024), make([]int64, 1024), new(Scratch)
	for i := range values {
		values[i], sorted[i] = T(random.IntN(1<<20)), T(i/4)
	}
	bitmap := randomWords(random, 1<<14)
	most := selectRows(1024, func(int) bool { return random.IntN(10) > 0 })
	for _, c := range []struct {
		name string
		run  func(mask []uint64)
	}{
		{"range", func(mask []uint64) { MaskRange(mask, values, 3, 100) }},
		{"far bits", func(mask []uint64) { MaskBits(mask, values, 0, bitmap, scratch) }},
		{"near bits", func(mask []uint64) { MaskBits(mask, sorted, 0, bitmap, scratch) }},
		{"widen", func([]uint64) { Widen(out, values, 1) }},
		{"gather by mask", func([]uint64) { Gather(out, values, 1, most.rows, most.mask) }},
		{"gather", func([]uint64) { Gather(out, values, 1, most.rows, nil) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for mask := make([]uint64, 16); b.Loop(); c.run(mask) {
				copy(mask, most.mask)
			}
		})
	}
}

// Each operation is a window of 1,024 rows.
func BenchmarkWindow(b *testing.B) {
	b.Run("uint8", benchmarkLane[uint8])
	b.Run("uint16", benchmarkLane[uint16])
	b.Run("uint32", benchmarkLane[uint32])
	b.Run("uint64", benchmarkLane[uint64])

	random := rand.New(rand.NewPCG(1, 2))
	mask, keys, filter := randomWords(random, 16), randomWords(random, 1024), randomWords(random, 1<<14)
	rows, codes, scratch, passed := make([]uint16, 1024), make([]uint8, 1024), new(Scratch), make([]uint64, 16)
	few := selectRows(1024, func(int) bool { return random.IntN(50) == 0 }).mask
	text, starts, ends := make([]byte, 1024*48), make([]uint32, 1024), make([]uint32, 1024)
	for i := range text {
		text[i], starts[i/48], ends[i/48] = byte('a'+random.IntN(26)), uint32(i-47), uint32(i+1)
	}
	for name, run := range map[string]func(){
		"positions":     func() { Positions(rows, mask) },
		"few positions": func() { Positions(rows, few) },
		"compact":       func() { Compact(rows, mask) },
		"lookup":        func() { MaskLookup(passed, codes, new([256]bool)) },
		"bloom":         func() { MaskBloom(passed, keys, filter, scratch) },
		"contains":      func() { MarkContaining(passed, text, starts, ends, "special") },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
