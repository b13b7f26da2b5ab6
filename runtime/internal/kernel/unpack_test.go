package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func checkUnpack[T uint8 | uint16](t *testing.T, widest int) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := range widest + 1 {
		for n := 0; n <= 200; n += 8 {
			want, packed := make([]T, n), make([]byte, n/8*width, n/8*width+UnpackSlack)
			for i := range want {
				want[i] = T(random.Uint32N(1 << width))
				for b := range width {
					packed[(i*width+b)/8] |= byte(want[i]>>b&1) << ((i*width + b) % 8)
				}
			}
			got := make([]T, n+64)
			Unpack(got[:n], packed, width)
			require.Equal(t, append(want, make([]T, 64)...), got, "width %d", width)
		}
	}
}

func TestUnpack(t *testing.T) {
	checkUnpack[uint8](t, 8)
	checkUnpack[uint16](t, 16)
}

func randomValues[T uint8 | uint16 | uint32 | int32 | int64](random *rand.Rand, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(random.Uint64())
	}
	return values
}

func checkHighest[T uint8 | uint16 | uint32](t *testing.T, codes []T) {
	require.Equal(t, slices.Max(codes), Highest(codes))
	require.Zero(t, Highest(codes[:0]))
}

func TestExtremesAndWidenSigned(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 300; n++ {
		checkHighest(t, randomValues[uint8](random, n))
		checkHighest(t, randomValues[uint16](random, n))
		checkHighest(t, randomValues[uint32](random, n))

		values := randomValues[int64](random, n)
		least, most := Extremes(values)
		require.Equal(t, []int64{slices.Min(values), slices.Max(values)}, []int64{least, most})

		narrow := randomValues[int32](random, n)
		WidenSigned(values, narrow)
		for i, v := range narrow {
			require.EqualValues(t, v, values[i])
		}
	}
}
