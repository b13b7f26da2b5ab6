package ranksort

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// randomColumns has keys of every spread, and texts with long shared prefixes and zero bytes.
func randomColumns(r *rand.Rand, n int) []Column {
	columns := make([]Column, 1+r.IntN(4))
	for i := range columns {
		c, kind := &columns[i], r.IntN(6)
		if kind == 0 {
			continue
		}
		c.Words, c.Desc = make([]int64, n), r.IntN(2) == 0
		shift, prefix := r.IntN(64), strings.Repeat("p", r.IntN(3)*r.IntN(12))
		for row := range n {
			switch kind {
			case 1:
				c.Words[row] = int64(r.Uint64()) >> shift
			case 2:
				c.Words[row] = []int64{math.MinInt64, -1, 0, 1, math.MaxInt64}[r.IntN(5)]
			case 3:
				c.Words[row] = int64(r.IntN(3))<<shift + int64(r.IntN(9))
			default:
				text := prefix
				for range r.IntN(5) {
					text += []string{"\x00", "\xff", "a", "abcdefg", "abcdef"}[r.IntN(5)]
				}
				c.Texts = append(c.Texts, text[min(len(text), r.IntN(40)/39):])
			}
		}
	}
	return columns
}

func TestSorterAgreesWithComparing(t *testing.T) {
	var s Sorter
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := r.IntN(1 << r.IntN(13))
		columns := randomColumns(r, n)
		want, ties := make([]int, n), make([]uint16, n)
		for i := range want {
			want[i] = i
		}
		slices.SortStableFunc(want, func(i, j int) int { order, _ := Compare(columns, i, columns, j, 0); return order })
		s.Sort(columns, n)
		got := make([]int, n)
		for i := range n {
			if got[i] = int(s.Row(i)); i > 0 {
				_, equal := Compare(columns, want[i-1], columns, want[i], 0)
				ties[i] = uint16(equal)
			}
		}
		require.True(t, slices.Equal(want, got), "order, seed %d", seed)
		require.True(t, slices.Equal(ties, s.Ties), "ties, seed %d", seed)
	}
}

func TestBoundsPlaceEachRow(t *testing.T) {
	var s Sorter
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		const n = 300
		columns, count := randomColumns(r, n), 1+r.IntN(MaxBounds>>r.IntN(8))
		s.Sort(columns, count)
		sorted := make([]Column, len(columns))
		for i, c := range columns {
			sorted[i].Desc = c.Desc
			for place := range min(count, len(c.Words)) {
				if sorted[i].Words = append(sorted[i].Words, c.Words[s.Row(place)]); c.Texts != nil {
					sorted[i].Texts = append(sorted[i].Texts, c.Texts[s.Row(place)])
				}
			}
		}
		var below, upTo [n]uint8
		NewBounds(sorted, count).Place(columns, below[:], upTo[:])
		for row := range n {
			var want [2]uint8
			for bound := range count {
				order, _ := Compare(sorted, bound, columns, row, 0)
				want[0], want[1] = want[0]+uint8(max(-order, 0)), want[1]+uint8(min(1-order, 1))
			}
			require.Equal(t, want, [2]uint8{below[row], upTo[row]}, "seed %d", seed)
		}
	}
}
