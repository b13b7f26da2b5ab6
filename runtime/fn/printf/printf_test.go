package printf

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/fn"
)

func TestAgreesWithPackageFmt(t *testing.T) {
	r, b := rand.New(rand.NewPCG(1, 1)), new(fn.Buffer)
	for range 2000 {
		head := "%" + []string{"", "-", "+", "0", "+0", " ", "-+"}[r.IntN(7)] + []string{"", "3", "12"}[r.IntN(3)]
		n, f := r.Int64N(2e6)-1e6, r.NormFloat64()*1e3
		require.Equal(t, fmt.Sprintf(head+"d", n), Int(b, n, SplitC(head + "d")[0].Spec))
		format := head + []string{"f", ".0f", ".3f", "e", ".2E", ".4g"}[r.IntN(6)]
		require.Equal(t, fmt.Sprintf(format, f), Float(b, f, SplitC(format)[0].Spec))
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("%2$-+#012.3lld %% {0:é^+#08,.2f} }}")
	f.Fuzz(func(t *testing.T, format string) {
		for _, split := range []func(string) []Piece{SplitC, SplitBraces} {
			fn.Try(func() (_, _ bool) {
				b := new(fn.Buffer)
				for _, piece := range split(format) {
					require.GreaterOrEqual(t, len(Int(b, -1234, piece.Spec)), piece.Spec.Width)
					require.GreaterOrEqual(t, len(Text(b, "é", piece.Spec)), piece.Spec.Width)
					Float(b, -1234.5, piece.Spec)
				}
				return true, true
			})
		}
	})
}
