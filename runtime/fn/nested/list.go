package nested

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// Len returns the number of a list's elements, or of a map's entries.
func Len(list string) int64 { return int64(value.Nested(list).Len()) }

// Count returns the number of elements that are not NULL.
func Count(list string) (count int64) {
	for _, it := range value.Nested(list).All() {
		count += fn.BoolToInt64(!it.IsNull())
	}
	return count
}

// Element returns the item at a position, counted from 1 or back from -1. Where
// there is none it is NULL.
func Element(list string, position int64) string {
	if position < 0 {
		position += Len(list) + 1
	}
	return string(value.Nested(list).At(int(position - 1)))
}

// Slice returns every step-th element between two positions, which are included. They
// count as for [Element]. With a negative step, the first is the higher.
func Slice(b *fn.Buffer, list string, from, to, step int64) string {
	if step == 0 {
		fn.Fail("the step of a slice cannot be zero")
	}
	if step < 0 {
		from, to = to, from
	}
	first, last := Bounds(from, to, Len(list))
	out, at := open(b, 0, 0), first
	if step < 0 {
		at = last
	}
	for step = max(min(step, last), -last); first <= at && at <= last; at += step {
		out.Item(value.Nested(list).At(int(at - 1)))
	}
	return finish(b, out)
}

// Bounds returns the positions that a slice has among so many, counted from 1.
func Bounds(from, to, length int64) (first, last int64) {
	if from < 0 {
		from += length + 1
	}
	if to < 0 {
		to += length + 1
	}
	return max(from, 1), min(to, length)
}

// SliceText is [Slice] for the characters of a text.
func SliceText(s string, from, to int64) string {
	first, last := Bounds(from, to, fn.Length(s))
	if first > last {
		return ""
	}
	return fn.Right(fn.Left(s, last), last-first+1)
}

// Part returns so many elements from a position on, as Spark's slice does.
func Part(b *fn.Buffer, list string, start, count int64) string {
	if start == 0 || count < 0 {
		fn.Failf("slice: the start cannot be 0 nor the length negative, but they are %d and %d", start, count)
	}
	if start < 0 {
		start += Len(list) + 1
	}
	if start < 1 || start > Len(list) {
		count = 0
	}
	return Slice(b, list, max(start, 1), max(start, 1)+min(count, Len(list))-1, 1)
}

// Reverse returns the elements from last to first.
func Reverse(b *fn.Buffer, list string) string { return Slice(b, list, -1, 1, -1) }

// Concat returns the elements of each list in turn.
func Concat(b *fn.Buffer, lists ...string) string {
	size := 0
	for _, list := range lists {
		size += len(list)
	}
	out := open(b, size, 0)
	for _, list := range lists {
		addAll(out, value.Nested(list))
	}
	return finish(b, out)
}

func addAll(out *value.Builder, list value.Nested) {
	for _, it := range list.All() {
		out.Item(it)
	}
}

// Flatten is [Concat] for a list of lists, some of which may be NULL.
func Flatten(b *fn.Buffer, lists string) string {
	out := open(b, len(lists), 0)
	for _, list := range value.Nested(lists).All() {
		addAll(out, list.Nested())
	}
	return finish(b, out)
}

// Zip returns a list of tuples, of the first elements of the lists, the second, and so on.
func Zip(b *fn.Buffer, lists ...string) string {
	longest := int64(0)
	for _, list := range lists {
		longest = max(longest, Len(list))
	}
	out := open(b, 0, 0)
	for i := range int(longest) {
		out.Open()
		for _, list := range lists {
			out.Item(value.Nested(list).At(i))
		}
		out.Close()
	}
	return finish(b, out)
}

// Sort returns the elements in order. Those that tie keep theirs.
func Sort(b *fn.Buffer, list string, descending, nullsFirst bool) string {
	base, out := len(b.Items), open(b, len(list), 0)
	nulls := 0
	for _, it := range value.Nested(list).All() {
		if it.IsNull() {
			nulls++
		} else {
			b.Items = append(b.Items, string(it))
		}
	}
	items := b.Items[base:]
	if value.Canonical(list) == list {
		slices.Sort(items)
	} else {
		slices.SortStableFunc(items, compare)
	}
	if descending {
		slices.Reverse(items)
	}
	for ; nullsFirst && nulls > 0; nulls-- {
		out.Null()
	}
	for _, it := range items {
		out.Item(value.Item(it))
	}
	for range nulls {
		out.Null()
	}
	b.Items = b.Items[:base]
	return finish(b, out)
}

// Join returns the texts of a list that are not NULL, with a separator between them. It
// gives NULL if there are only NULLs.
func Join(b *fn.Buffer, list, separator string) (string, bool) {
	fn.CheckSize("array_to_string", len(list)+int(Len(list))*len(separator))
	text, joined := b.Start(len(list)+int(Len(list))*len(separator)), 0
	for _, it := range value.Nested(list).All() {
		if it.IsNull() {
			continue
		}
		if joined++; joined > 1 {
			text = append(text, separator...)
		}
		text = append(text, it.Text()...)
	}
	return b.Finish(text), joined > 0 || Len(list) == 0
}
