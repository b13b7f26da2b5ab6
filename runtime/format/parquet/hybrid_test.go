package parquet

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/format"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func padded(data ...byte) []byte { return slices.Grow(data, padding) }

func TestCodesOfEveryWidth(t *testing.T) {
	t.Run("8", testCodes[uint8])
	t.Run("16", testCodes[uint16])
	t.Run("32", testCodes[uint32])
}

func testCodes[T code](t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := range 33 {
		want := make([]T, 200)
		packed := make([]byte, len(want)*width/8)
		for i := range want {
			want[i] = T(random.Uint64() & (1<<min(width, 30) - 1))
			for bit := range width {
				packed[(i*width+bit)/8] |= byte(want[i]>>bit&1) << ((i*width + bit) % 8)
			}
		}
		data := padded(append(binary.AppendUvarint(nil, uint64(len(want)/8<<1|1)), packed...)...)
		read := func(size int) ([]T, error) {
			h, got := newHybridDecoder(data, width), make([]T, len(want))
			for part := range slices.Chunk(got, 1+random.IntN(150)) {
				if err := readCodes(&h, part, size, new(buffer)); err != nil {
					return nil, err
				}
			}
			return got, nil
		}
		got, err := read(int(slices.Max(want)) + 1)
		require.NoError(t, err)
		require.Equal(t, want, got, "width %d", width)
		_, err = read(int(slices.Max(want)))
		require.ErrorContains(t, err, "refers past", "width %d", width)
	}
}

func TestLegacyLevelsBeginAtTheTopBit(t *testing.T) {
	levels, rest, err := new(body).cutLevels(padded(0b1101_0000, 0b1000_0000, 7), format.BitPacked, 9, 1)
	require.NoError(t, err)
	got := make([]uint8, 9)
	require.NoError(t, readHybrid(&levels, got))
	assert.Equal(t, []uint8{1, 1, 0, 1, 0, 0, 0, 0, 1}, got)
	assert.Equal(t, []byte{7}, rest)
}

func TestWiderBitPackedLevels(t *testing.T) {
	levels, _, err := new(body).cutLevels(padded(0b00000101, 0b00111001, 0b01110111), format.BitPacked, 8, 7) // the format's example
	require.NoError(t, err)
	got := make([]uint8, 8)
	require.NoError(t, readHybrid(&levels, got))
	require.Equal(t, []uint8{0, 1, 2, 3, 4, 5, 6, 7}, got)
}
