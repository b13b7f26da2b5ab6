package wire

import (
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rddc/rddc/runtime/key"
)

func roundTrip[T any](rows []T) []T {
	var originals Originals
	encoded := Append([]byte("x"), RowsOf(rows), &originals)[1:] // so that nothing is aligned
	decoded := make([]T, len(rows))
	Decode(RowsOf(decoded), encoded, &originals)
	runtime.GC()
	return decoded
}

type record struct {
	Small  int8
	Name   string
	Scores []float32
	Tags   [2][]string
	Next   *record
	Index  map[string][]int16
	Empty  []struct{}
}

func TestRowsComeBackEqual(t *testing.T) {
	records := rapid.Custom(func(t *rapid.T) record {
		return record{
			Small: rapid.Int8().Draw(t, ""), Name: rapid.String().Draw(t, ""), Scores: rapid.SliceOf(rapid.Float32()).Draw(t, ""),
			Tags: rapid.Make[[2][]string]().Draw(t, ""), Index: rapid.Make[map[string][]int16]().Draw(t, ""),
			Empty: make([]struct{}, rapid.IntRange(0, 3).Draw(t, "")),
		}
	})
	for seed := range 50 {
		rows := []record{records.Example(seed), {}, records.Example(-seed)}
		rows[0].Next = new(records.Example(seed + 1000))
		require.Equal(t, rows, roundTrip(rows))
	}
}

func TestWhatHasNoEncodingStaysItself(t *testing.T) {
	type row struct {
		when time.Time
		err  error
		f    func() int
		held any
		text key.Text
	}
	zone := time.FixedZone("east", 3600)
	rows := []row{{when: time.Unix(5, 0).In(zone), err: io.EOF, f: func() int { return 7 }, held: []any{"a", 1.5, nil}}, {held: 3}}
	rows[0].text.Set(strings.Repeat("long", 9))
	rows[1].text.Set("short")
	got := roundTrip(rows)
	require.Same(t, zone, got[0].when.Location())
	require.Same(t, io.EOF, got[0].err)
	require.Equal(t, 7, got[0].f())
	for i := range rows {
		require.Equal(t, rows[i].held, got[i].held)
		require.True(t, rows[i].text.Equal(&got[i].text))
	}
}

func TestCyclesAreKeptAndRowsAreApart(t *testing.T) {
	ring := &record{Name: "a", Next: &record{Name: "b"}, Scores: make([]float32, 1, 9)}
	ring.Next.Next = ring
	got := roundTrip([]*record{ring, ring})
	require.Same(t, got[0], got[0].Next.Next)
	require.NotSame(t, got[0], got[1])
	require.Equal(t, "b", got[1].Next.Name)
	require.Equal(t, 1, cap(got[0].Scores))
	require.Less(t, Size(RowsOf([]*record{ring})), 1<<16)
}

func TestSizeCountsWhatRowsReferTo(t *testing.T) {
	type row struct {
		name  string
		words []string
	}
	rows := make([]row, 1000)
	rows[501].name = strings.Repeat("x", 1<<20)
	rows[777].words = strings.Fields(strings.Repeat("four ", 1000))
	require.Equal(t, 1000*40+1<<20+1000*(16+4), Size(RowsOf(rows)))
}
