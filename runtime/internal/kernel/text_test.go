package kernel

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func checkMatchText(t *testing.T, match func([]byte, [4]byte, [][4]uint64) bool) {
	rapid.Check(t, func(t *rapid.T) {
		letters := rapid.SliceOfN(rapid.Byte(), 6, 6).Draw(t, "letters")
		blocks := rapid.IntRange(0, 4).Draw(t, "blocks")
		text := rapid.SliceOfN(rapid.SampledFrom(letters), blocks*TextBlock, blocks*TextBlock).Draw(t, "text")
		set := [4]byte(letters)
		want, got := make([][4]uint64, blocks), make([][4]uint64, blocks)
		for i, c := range text {
			for k := range set {
				if c == set[k] {
					want[i/TextBlock][k] |= 1 << (i % TextBlock)
				}
			}
		}
		ascii := !slices.ContainsFunc(text, func(c byte) bool { return c >= 0x80 })
		require.Equal(t, ascii, match(text, set, got))
		require.Equal(t, want, got)
	})
}

func TestMatchText(t *testing.T) {
	checkMatchText(t, matchTextPortable)
	checkMatchText(t, MatchText)
}

func TestTextPositions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bitmap := rapid.SliceOf(rapid.Uint64()).Draw(t, "bitmap")
		for i := range len(bitmap) * rapid.IntRange(0, 1).Draw(t, "spaced") {
			bitmap[i] = ^bitmap[i] & (0x5555555555555555 << (i % 2))
		}
		want := []uint32{}
		for i := range len(bitmap) * TextBlock {
			if bitmap[i/TextBlock]>>(i%TextBlock)&1 != 0 {
				want = append(want, uint32(i))
			}
		}
		for _, positions := range []func([]uint64, []uint32){textPositionsPortable, TextPositions} {
			got := make([]uint32, len(want)+TextBlock)
			positions(bitmap, got)
			require.Equal(t, want, got[:len(want)])
		}
	})
}

func BenchmarkMatchText(b *testing.B) {
	text := bytes.Repeat([]byte("155190,\"a, b\",7\n"), 8192)
	masks := make([][4]uint64, len(text)/TextBlock)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		MatchText(text, [4]byte{',', '\n', '\r', '"'}, masks)
	}
}

func BenchmarkTextPositions(b *testing.B) {
	bitmap := slices.Repeat([]uint64{0x8040201008040201}, 2048)
	out := make([]uint32, 8*len(bitmap)+TextBlock)
	b.SetBytes(int64(len(bitmap) * TextBlock))
	for b.Loop() {
		TextPositions(bitmap, out)
	}
}
