package value

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestShortNumbersAreSpelledAsLongOnesAre(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		n, scale := random.Int64N(Pow10(1+random.IntN(17))), random.IntN(10)
		require.Equal(t, string(AppendWideDecimal(nil, Widen(n), scale)), string(AppendDecimal(nil, n, scale)))
		f := float64(-n) / float64(Pow10(scale))
		for _, f := range []float64{f, -f, math.Nextafter(f, 0)} {
			if want := strconv.FormatFloat(f, 'f', -1, 64); strings.Contains(want, ".") && math.Abs(f) >= 1e-4 {
				require.Equal(t, want, string(AppendFloat(nil, f, 64)))
			}
		}
	}
}
