package gather

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/fn"
)

func TestMovingAgreesWithGathering(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		words := make([]int64, 1+r.IntN(1<<r.IntN(14)))
		for i := range words {
			words[i] = r.Int64N(1000) - 100
		}
		m := NewMoving(len(words), func(row int) (int64, bool) { return words[row], words[row]%5 != 0 })
		b := new(fn.Buffer)
		for range 50 {
			from, q := r.IntN(len(words)), float64(r.IntN(21)-10)/10
			to := min(from+r.IntN(1<<r.IntN(10)), len(words))
			var frame []int64
			for _, w := range words[from:to] {
				if w%5 != 0 {
					frame = append(frame, w)
				}
			}
			if require.Equal(t, frame != nil, m.Move(from, to)); frame == nil {
				continue
			}
			values, fraction := m.Discrete(q)
			require.Equal(t, DiscWord(b, pack(frame), q), DiscWord(b, values, fraction))
			values, fraction = m.Continuous(q)
			require.Equal(t, ContDecimal(b, pack(frame), q), ContDecimal(b, values, fraction))
		}
	}
}
