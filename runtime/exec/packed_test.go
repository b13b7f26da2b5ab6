package exec

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/key"
)

type mixed struct {
	name  key.Text
	words [4]uint64
	same  [3]int64
	note  string
	small int32
	null  bool
}

func mixedRows(seed uint64) (rows []mixed, hasPointers bool) {
	random := rand.New(rand.NewPCG(seed, 0))
	var base, masks [4]uint64
	for i := range masks {
		base[i], masks[i] = random.Uint64()>>random.IntN(80), ^uint64(0)>>random.IntN(80)<<random.IntN(8*i*i+1)
	}
	rows = make([]mixed, minPackedRows+random.IntN(3000))
	for i := range rows {
		r := &rows[i]
		r.same[2] = -1
		r.name.Set("fifteen letters"[:random.IntN(1+int(seed%16))])
		for w := range r.words {
			r.words[w] = base[w] ^ masks[w]&random.Uint64()
		}
		r.small, r.null = int32(random.IntN(9)-int(seed%3)), random.IntN(500) == 0
	}
	switch seed % 10 {
	case 0:
		rows[len(rows)-1].name.Set("more than fifteen letters")
	case 1:
		rows[len(rows)/2].note = "x"
	}
	return rows, seed%10 < 2
}

func TestPilesGiveBackTheirRows(t *testing.T) {
	byFirstWord := func(rows array, targets []uint8) {
		for i, r := range rowsOf[mixed](rows) {
			targets[i] = uint8(r.words[0] % 251)
		}
	}
	spaces := []*spill.Space{(&Engine{}).NewRun(t.Context()).space, Cramped(t, dag.NewScheduler(1)).space}
	squeezed := 0
	for seed := range uint64(100) {
		rows, hasPointers := mixedRows(seed)
		p := newPileBy(spaces[seed/50], byFirstWord, []array{arrayOf(rows[:0]), arrayOf(rows[:7]), arrayOf(rows[7:])})
		require.Equal(t, !hasPointers, isPacked(p.rows), "seed %d", seed)
		if !hasPointers && !p.rows.(packed).verbatim {
			squeezed++
		}

		var chunks []array
		for start, width := 0, 1<<(seed%9); start < buckets; start += width {
			chunks = append(chunks, p.in(start, start+width))
		}
		var got []mixed
		new(spare).eachWindow(chunks, func(window array) { got = append(got, rowsOf[mixed](window)...) })
		slices.SortStableFunc(rows, func(a, b mixed) int { return int(a.words[0]%251) - int(b.words[0]%251) })
		require.True(t, slices.EqualFunc(rows, got, func(a, b mixed) bool {
			same := a.name.Equal(&b.name)
			a.name = b.name
			return same && a == b
		}), "seed %d", seed)
	}
	require.InDelta(t, 40, squeezed, 30)
}

func TestSmallNumbersShareAWord(t *testing.T) {
	rows := make([][5]int64, minPackedRows)
	for i := range rows {
		rows[i] = [5]int64{int64(i), 1, -5, 1<<40 + int64(i%7), int64(i) << 50}
	}
	require.Equal(t, 1, packingFor([]array{arrayOf(rows)}).width)
}
