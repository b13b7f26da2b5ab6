package kernel

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestUnpackPlanesUndoesPackPlanes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, random := drawSelection(t)
		bits, codes := 1<<rapid.IntRange(0, 2).Draw(t, "bits"), make([]uint8, len(s.flags))
		for i := range codes {
			codes[i] = uint8(random.IntN(1 << bits))
		}
		packed := make([]uint8, PlaneSize(len(codes), bits))
		PackPlanes(packed, codes, bits)
		unpacked := make([]uint8, len(packed)*8/bits)
		UnpackPlanes(unpacked, packed, bits)
		require.Equal(t, codes, unpacked[:len(codes)])
	})
}
