package window

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// A trace is a state that tells which rows it took, and in what order.
type trace struct{ hash, scale uint64 }

func (s *trace) merge(t *trace) {
	s.hash, s.scale = s.hash*(t.scale+1)+t.hash, (s.scale+1)*(t.scale+1)-1
}

func (s *trace) add(row int) { s.merge(&trace{uint64(row + 1), 1_000_002}) }

// tracing counts its steps.
func tracing(steps *int) Fold[trace] {
	return Fold[trace]{
		Add: func(s *trace, from, to int) {
			for row := from; row < to; row++ {
				s.add(row)
				*steps++
			}
		},
		Merge: func(s, t *trace) { s.merge(t); *steps++ },
	}
}

func randomSheet(r *rand.Rand, n int) *Sheet {
	ties, rarity := make([]uint16, n), 1+r.IntN(2*n)
	for i := range ties {
		if r.IntN(rarity) > 0 {
			ties[i] = uint16(1 + r.IntN(2))
		}
	}
	s := new(Sheet)
	s.Lay(nil, ties, 1, 2)
	return s
}

func each(c *Cursor, f func()) {
	for c.NextBatch() {
		for c.Next() {
			f()
		}
	}
}

func TestFoldersTakeJustTheRowsOfEachFrame(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := 1 + r.IntN(600)
		c := randomSheet(r, n).Slice(r.IntN(2)*r.IntN(n), n)
		reach, jitter := func() int { return r.IntN(1<<r.IntN(11)) - r.IntN(20) }, 1+r.IntN(2)*r.IntN(300)
		before, after, at := reach(), reach(), []func(int) int{c.RowAt, c.GroupAt}[r.IntN(2)]
		fold := tracing(new(int))
		if seed%5 == 0 {
			fold.Merge = nil
		}
		values, previous, last := make([]int, n), make([]int32, n), map[int]int32{}
		for row := range n {
			values[row] = r.IntN(1 + int(seed))
			previous[row], last[values[row]] = last[values[row]]-1, int32(row+1)
		}
		plain, gapped, distinct := NewFolder(c, fold), NewFolder(c, fold), NewDistinctFolder(fold, previous)
		var got [3]trace
		each(c, func() {
			frame := Between(at(r.IntN(jitter)-before), at(after+r.IntN(jitter)))
			for i, state := range []*trace{plain.Over(frame), gapped.OverPieces(c.ExcludeTies(frame)), distinct.Over(frame)} {
				if state != nil {
					got[i] = *state
				}
			}
			var want [3]trace
			var seen [300]bool
			for row := frame.From; row < frame.To; row++ {
				if want[0].add(row); row == c.Row || row < c.PeersStart || row >= c.PeersEnd {
					want[1].add(row)
				}
				if !seen[values[row]] {
					want[2].add(row)
				}
				seen[values[row]] = true
			}
			if want != got {
				t.Fatalf("seed %d, frame %v: got %v, want %v", seed, frame, got, want)
			}
		})
	}
}

func TestAFrameDoesNotCostItsSize(t *testing.T) {
	const n = 50_000
	sheet := new(Sheet)
	for name, c := range map[string]struct {
		frame func(*Cursor) Span
		steps int // for each row
	}{
		"running":   {func(c *Cursor) Span { return Span{c.Start, c.Row + 1} }, 3},
		"moving":    {func(c *Cursor) Span { return Span{c.RowAt(-2000), c.RowAt(9000)} }, 8},
		"shrinking": {func(c *Cursor) Span { return Span{c.Row, c.End} }, 8},
		"erratic":   {func(c *Cursor) Span { return Span{c.RowAt(-c.Row * 7919 % 10_007), c.Row} }, 50},
	} {
		sheet.Lay(nil, make([]uint16, n), 0, 1)
		steps := 0
		for start := 0; start < n; start += n / 10 {
			cursor := sheet.Slice(start, start+n/10)
			folder := NewFolder(cursor, tracing(&steps))
			each(cursor, func() { folder.Over(c.frame(cursor)) })
		}
		require.Less(t, steps, c.steps*n, name)
	}
}

func TestSeekFindsAnEdgeFromAnyGuess(t *testing.T) {
	c := &Cursor{Start: 3, End: 40}
	for guess := range 45 {
		for edge := c.Start; edge <= c.End; edge++ {
			require.Equal(t, edge, c.Seek(guess, func(row int) bool {
				require.True(t, c.Start <= row && row < c.End)
				return row < edge
			}))
		}
	}
}

func TestBarsAdmitJustWhatMayBeAmongTheFirst(t *testing.T) {
	r, b := rand.New(rand.NewPCG(1, 2)), NewBars(3)
	groups, seen := []uint32{0, b.NewGroup(), b.NewGroup()}, map[uint32][]int64{}
	for range 500 {
		group, rank, lower := groups[r.IntN(3)], r.Int64N(40), 0
		for _, earlier := range seen[group] {
			if earlier < rank {
				lower++
			}
		}
		require.Equal(t, group == 0 || lower < 3, b.Admit(group, rank))
		seen[group] = append(seen[group], rank)
	}
}
