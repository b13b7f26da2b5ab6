package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func randomWords(random *rand.Rand, n int) []uint64 {
	words := make([]uint64, n)
	for i := range words {
		words[i] = random.Uint64()
	}
	return words
}

func checkBits[T Lane](t *rapid.T) {
	s, random := drawSelection(t)
	bitmap := randomWords(random, rapid.SampledFrom([]int{1, 15, 16, 17, 500}).Draw(t, "words"))
	offset := rapid.SampledFrom([]int64{0, 3, -70, 900, -1 << 30, 1 << 32, -1<<32 + 5, math.MinInt64}).Draw(t, "offset")
	step, jumps := rapid.SampledFrom([]uint64{2, 28, 40, 20_000}).Draw(t, "step"), rapid.Bool().Draw(t, "jumps")
	values, place := make([]T, len(s.flags)), uint64(0)
	for i := range values {
		if place = (place + random.Uint64N(step)) % 33_000; jumps && random.IntN(200) == 0 {
			place = -random.Uint64N(9)
		}
		values[i] = T(place - uint64(offset))
	}
	want := selectRows(len(values), func(i int) bool {
		at := min(uint64(values[i])+uint64(offset), uint64(len(bitmap)*64-1))
		return s.flags[i] && bitmap[at/64]>>(at%64)&1 != 0
	})
	MaskBits(s.mask, values, offset, bitmap, new(Scratch))
	require.Equal(t, want.mask, s.mask)
}

func TestMaskBits(t *testing.T) {
	t.Run("uint8", rapid.MakeCheck(checkBits[uint8]))
	t.Run("uint16", rapid.MakeCheck(checkBits[uint16]))
	t.Run("uint32", rapid.MakeCheck(checkBits[uint32]))
	t.Run("uint64", rapid.MakeCheck(checkBits[uint64]))
}

func TestMaskBloom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, random := drawSelection(t)
		size := rapid.UintRange(1, 12).Draw(t, "size")
		filter, keys := randomWords(random, 1<<size), randomWords(random, len(s.flags))
		want := selectRows(len(keys), func(i int) bool {
			word, pattern := Bloom(keys[i], 64-size)
			return s.flags[i] && filter[word]&pattern == pattern
		})
		MaskBloom(s.mask, keys, filter, new(Scratch))
		require.Equal(t, want.mask, s.mask)
	})
}
