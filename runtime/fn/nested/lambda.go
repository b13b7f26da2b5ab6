package nested

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// A Lambda is a function that a query spells out. It is given the item of an element and
// its position, the item of a reduction's total, and a struct of what it uses of the row.
// It returns an item.
type Lambda = func(element string, position int64, total, captured string) string

// Transform returns the list of what f gives for each element.
func Transform(b *fn.Buffer, list, captured string, f Lambda) string {
	base := len(b.Items)
	for i, it := range value.Nested(list).All() {
		result := f(string(it), int64(i+1), null, captured)
		b.Items = append(b.Items, result)
	}
	return packFrom(b, base)
}

// Filter returns the elements for which f is true.
func Filter(b *fn.Buffer, list, captured string, f Lambda) string {
	base := len(b.Items)
	for i, it := range value.Nested(list).All() {
		if truth, known := Int(f(string(it), int64(i+1), null, captured)); known && truth != 0 {
			b.Items = append(b.Items, string(it))
		}
	}
	return packFrom(b, base)
}

// packFrom waits for all items, because a lambda builds in the same buffer.
func packFrom(b *fn.Buffer, base int) string {
	list := Pack(b, b.Items[base:]...)
	b.Items = b.Items[:base]
	return list
}

// Fold takes the item of a total through f, for each element in turn.
func Fold(list, total, captured string, f Lambda) string {
	for i, it := range value.Nested(list).All() {
		total = f(string(it), int64(i+1), total, captured)
	}
	return total
}

// Reduce is [Fold] with the first element as the total. It fails if there is none.
func Reduce(list, captured string, f Lambda) (total string) {
	for i, it := range value.Nested(list).All() {
		if i == 0 {
			total = string(it)
		} else {
			total = f(string(it), int64(i+1), total, captured)
		}
	}
	if total == "" {
		fn.Fail("list_reduce cannot reduce an empty list without an initial value")
	}
	return total
}

// Apply returns what f gives for one item. It lets f use a value often that is computed once.
func Apply(item, captured string, f Lambda) string { return f(item, 1, null, captured) }
