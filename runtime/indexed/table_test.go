package indexed

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// Versions branch from any earlier one, with edits of all sizes. Each must stay what it was.
func TestVersionsOfATableStayValid(t *testing.T) {
	type version struct {
		table *Table[int, int]
		want  map[int]int
	}
	const universe = 40_000
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() []int {
		keys := make([]int, random.IntN([]int{3, 40, 40, 300, 300, universe}[random.IntN(6)]))
		for i := range keys {
			keys[i] = random.IntN(universe)
		}
		return keys
	}
	everything := random.Perm(universe)
	versions := []version{{new(Table[int, int]), map[int]int{}}}
	for i := range 80 {
		from := versions[max(0, len(versions)-1-random.IntN(4)/2)]
		e, want, put, deleted := from.table.Edit(), maps.Clone(from.want), draw(), draw()
		values := make([]int, len(put))
		for j, key := range put {
			values[j] = random.Int()
			want[key] = values[j]
		}
		e.Set(e.Insert(nil, put), values)
		if i%25 == 24 {
			deleted = everything[10:]
		}
		e.Delete(deleted)
		for _, key := range deleted {
			delete(want, key)
		}
		versions = append(versions, version{e.Table(), want})
		e.Delete(put[:min(5, len(put))])
	}
	for i, v := range versions {
		require.Equal(t, len(v.want), v.table.Len())
		keys, values := v.table.Keys(), v.table.Values()
		for j, row := range v.table.Find(nil, everything) {
			key := everything[j]
			want, there := v.want[key]
			if there != (row != Missing) || there && (keys[row] != key || values[row] != want || v.table.Value(row) != want) {
				t.Fatalf("version %d is wrong about key %d", i, key)
			}
		}
	}
}
