package nested

import (
	"math"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// Select returns the elements at some positions, which count only from 1.
func Select(b *fn.Buffer, list, positions string) string {
	out := open(b, 0, 0)
	for _, position := range value.Nested(positions).All() {
		out.Item(value.Nested(list).At(int(max(present(position, "list_select").Int(), 0) - 1)))
	}
	return finish(b, out)
}

// Where returns the elements whose places in a list of Booleans are true.
func Where(b *fn.Buffer, list, mask string) string {
	out := open(b, 0, 0)
	for i, keep := range value.Nested(mask).All() {
		if present(keep, "list_where").Int() != 0 {
			out.Item(value.Nested(list).At(i))
		}
	}
	return finish(b, out)
}

func present(it value.Item, function string) value.Item {
	if it.IsNull() {
		fn.Failf("%s does not take a NULL in that list", function)
	}
	return it
}

// Resize cuts a list to a length, or brings it there with copies of an item.
func Resize(b *fn.Buffer, list string, length int64, padding string) string {
	if length < 0 {
		fn.Failf("list_resize: the length cannot be negative, but it is %d", length)
	}
	out := open(b, len(list)+int(min(length, math.MaxInt32))*len(padding), 0)
	for i := range length {
		if i < Len(list) {
			out.Item(value.Nested(list).At(int(i)))
		} else {
			out.Item(value.Item(padding))
		}
	}
	return finish(b, out)
}
