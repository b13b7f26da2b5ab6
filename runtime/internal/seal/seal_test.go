package seal

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/internal/wire"
)

type (
	tag struct {
		Weight int8
		Name   string
	}
	record struct {
		Key     string
		Flag    bool
		Texts   [2]string
		Numbers []int16
		Tags    []tag
		Nothing []struct{}
		Times   [2]time.Time
		Unset   map[int]int
	}
)

func records(n int) []record {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string { return strings.Repeat(fmt.Sprint(random.IntN(1000)), random.IntN(25)) }
	rows := make([]record, n)
	for i := range rows {
		r := record{Key: text(), Flag: i%2 == 0, Nothing: make([]struct{}, i%3), Times: [2]time.Time{time.Unix(int64(i), 0)}}
		if r.Texts = [2]string{r.Key, text()}; i%4 == 0 {
			r.Texts[0], r.Numbers = r.Key[:len(r.Key)/2], []int16{}
		}
		for range random.IntN(4) {
			r.Numbers, r.Tags = append(r.Numbers, int16(i)), append(r.Tags, tag{int8(i), text()})
		}
		rows[i] = r
	}
	return rows
}

func TestSealedRowsOutliveTheirOriginals(t *testing.T) {
	for _, n := range []int{0, 1, 5000} {
		rows, want, order := wire.RowsOf(records(n)), records(n), make([]uint32, n)
		for i := range order {
			order[i] = uint32(n - 1 - i)
		}
		size, pays := Size(rows)
		require.True(t, pays)
		inOrder := append([]record{}, wire.Slice[record](Rows(rows, size, nil))...) // only their references hold the array
		reversed := wire.Slice[record](Rows(rows, size, order))
		runtime.GC()
		records(2 * n) // takes the memory that has been freed
		require.Equal(t, want, inOrder)
		for i, row := range order {
			require.Equal(t, want[row], reversed[i])
			require.Len(t, reversed[i].Tags, cap(reversed[i].Tags))
		}
	}
}

func TestWhatIsNotSealed(t *testing.T) {
	for _, rows := range []wire.Rows{
		wire.RowsOf([]int{1}), wire.RowsOf([]*int{nil, new(1)}), wire.RowsOf([][][]int{{nil}}), wire.RowsOf([]map[int]int{{}}), wire.RowsOf([]any{1}),
		wire.RowsOf([][]func(){{runtime.GC}}), wire.RowsOf([]time.Time{time.Unix(0, 0).In(time.FixedZone("", 1))}),
		wire.RowsOf([]string{strings.Repeat("long", 100)}),
	} {
		_, pays := Size(rows)
		require.False(t, pays, rows.Shape.Type)
	}
}
