package keyed

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func hasher[K comparable](t require.TestingT) *Hasher[K] {
	h, err := HasherFor[K]()
	require.NoError(t, err)
	return h
}

// checkTable compares a table with a Go map, over two uses of the same table.
func checkTable[K comparable](t *testing.T, key *rapid.Generator[K]) {
	type row struct {
		key K
		_   [3]byte
	}
	batch := rapid.SliceOfN(rapid.Map(key, func(k K) row { return row{key: k} }), 0, 200)
	table := hasher[K](t).NewTable()
	rapid.Check(t, func(t *rapid.T) {
		table.Reset(rapid.Bool().Draw(t, "clone"))
		numbers, keys := map[K]uint32{}, []K{}
		for range 4 {
			rows, insert := batch.Draw(t, "rows"), rapid.Bool().Draw(t, "insert")
			number := table.Find
			if insert {
				number = table.Insert
			}
			for i, got := range number(ColumnOf[K](rows)) {
				want, found := numbers[rows[i].key]
				if !found && insert {
					want = uint32(len(keys))
					numbers[rows[i].key], keys = want, append(keys, rows[i].key)
				} else if !found {
					want = Missing
				}
				require.Equal(t, want, got)
			}
		}
		require.Equal(t, keys, append([]K{}, table.Keys()...))
	})
}

func TestTablesAgreeWithMaps(t *testing.T) {
	type name string
	type compound struct {
		a int8
		s string
		b [3]uint16
		f float32
	}
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat("\x00", rapid.IntRange(0, 17).Draw(t, "zeros")) + rapid.StringOfN(rapid.RuneFrom([]rune("\x00\x01a")), 0, 2, -1).Draw(t, "end")
	})
	checkTable(t, text)
	checkTable(t, rapid.Map(text, func(s string) name { return name(s) }))
	checkTable(t, rapid.Int64Range(-50, 50))
	checkTable(t, rapid.Uint32())
	checkTable(t, rapid.Just(struct{}{}))
	checkTable(t, rapid.Custom(func(t *rapid.T) compound {
		n := rapid.IntRange(0, 15).Draw(t, "n")
		return compound{int8(n & 1), text.Draw(t, "s"), [3]uint16{2: uint16(n & 2)}, float32(n & 12)}
	}))
}

func TestStringsAnywhereInAPage(t *testing.T) {
	text := strings.Repeat("abcdefg", 3000)
	var keys []string
	for start := range len(text) - 20 {
		keys = append(keys, text[start:start+start%20])
	}
	for i := range 20_000 {
		keys = append(keys, strconv.Itoa(i))
	}
	table := hasher[string](t).NewTable()
	table.Reset(true)
	for i, number := range table.Insert(ColumnOf[string](keys)) {
		require.Equal(t, keys[i], table.Keys()[number])
	}
	require.Len(t, table.Keys(), 1+19*7+20_000)
	require.NotSame(t, unsafe.StringData(keys[1]), unsafe.StringData(table.Keys()[1]))
}

func TestHashesAreFixed(t *testing.T) {
	type compound struct {
		s string
		n int32
	}
	require.Equal(t, []uint64{0x627873ef6eb1834e, 0xbce818be50713195, 0xac77091efbc3bd0}, []uint64{
		hasher[int64](t).HashOne(42), hasher[string](t).HashOne("rddc"), hasher[compound](t).HashOne(compound{"a", 1}),
	})
}

func TestFloatsAreEqualAsInSQL(t *testing.T) {
	type point struct {
		name string
		at   complex128
	}
	h := hasher[point](t)
	a, b := point{"p", complex(0, math.NaN())}, point{"p", complex(math.Copysign(0, -1), -math.NaN())}
	require.True(t, h.Equal(&a, &b))
	require.Equal(t, h.HashOne(a), h.HashOne(b))
	b.name = "q"
	require.False(t, h.Equal(&a, &b))
}
