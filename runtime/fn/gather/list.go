package gather

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// List returns the list of the first so many of some [Texts] that are items.
func List(b *fn.Buffer, gathered string, most int64) string {
	if most <= 0 {
		fn.Failf("the number of values to keep must be above 0, not %d", most)
	}
	list := b.Build(2*len(gathered) + 8)
	for list.Open(); gathered != "" && most > 0; most-- {
		var item string
		item, gathered = cutText(gathered)
		list.Item(value.Item(item))
	}
	list.Close()
	return b.Built()
}

// Histogram returns the map from each of some [Texts] that are items to how often it occurs.
func Histogram(b *fn.Buffer, gathered string) string {
	counted := tallies(unpackTexts(gathered))
	slices.SortFunc(counted, func(a, b tally[string]) int { return strings.Compare(a.value, b.value) })
	entries := b.Build(32 * len(counted))
	entries.Open()
	for _, t := range counted {
		entries.Open()
		entries.Item(value.Item(t.value))
		entries.Wide(value.Widen(int64(t.count)))
		entries.Close()
	}
	entries.Close()
	return b.Built()
}
