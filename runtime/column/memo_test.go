package column

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMemoEntriesStandForOneValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawModel(t)
		keys := rapid.SliceOfNDistinct(rapid.IntRange(intColumn, textColumn), 1, 3, rapid.ID).Draw(t, "keys")
		c := cursorOver(m.batches...)
		defer c.Close()
		m.drawFilter(t).add(c)
		for c.Next() {
			codes, entries := c.Memo(keys...)
			rows, _ := m.fetch(c)
			for i, r := range rows {
				if codes[i] != 0 && entries[codes[i]] == 0 {
					entries[codes[i]] = uint32(r[idColumn]) + 1
				}
				if id := entries[codes[i]]; id != 0 && slices.ContainsFunc(keys, func(k int) bool { return m.rows[id-1][k] != r[k] }) {
					t.Fatalf("%v has the code of %v", r, m.rows[id-1])
				}
			}
		}
	})
}
