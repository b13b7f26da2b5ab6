// Package nested holds the functions of lists, structs and maps.
//
// They know nothing of element types. An element comes and goes as an item: a string
// that is a [value.Item], and so may stand for NULL. Generated code makes items with the
// Of functions, and reads them with those that are named after a layout.
package nested

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

const (
	null = string(value.NullItem)

	itemRoom = 32 // for an item of a fixed size, or what encloses a longer one
)

// OfInt returns the item of a value of the Ints layout.
func OfInt(b *fn.Buffer, n int64) string { return b.Finish(value.AppendIntItem(b.Start(itemRoom), n)) }

// OfFloat returns the item of a value of the Floats layout.
func OfFloat(b *fn.Buffer, f float64) string {
	b.Build(itemRoom).Float(f)
	return b.Built()
}

// OfWide returns the item of a value of two words.
func OfWide(b *fn.Buffer, v value.Int128) string {
	b.Build(itemRoom).Wide(v)
	return b.Built()
}

// OfSpan returns the item of an INTERVAL.
func OfSpan(b *fn.Buffer, s value.Span) string {
	b.Build(itemRoom).Span(s)
	return b.Built()
}

// OfText returns the item of a VARCHAR, a BLOB or a JSON.
func OfText(b *fn.Buffer, s string) string {
	b.Build(itemRoom + len(s)).Text(s)
	return b.Built()
}

// OfNested returns the item of a list, a struct or a map.
func OfNested(b *fn.Buffer, s string) string {
	b.Build(itemRoom + len(s)).Nested(value.Nested(s))
	return b.Built()
}

// Int undoes [OfInt].
func Int(item string) (int64, bool) { return value.Item(item).Int(), item != null }

// Float undoes [OfFloat].
func Float(item string) (float64, bool) {
	if item == null {
		return 0, false
	}
	return value.Item(item).Float(), true
}

// Wide undoes [OfWide].
func Wide(item string) (value.Int128, bool) {
	if item == null {
		return value.Int128{}, false
	}
	return value.Item(item).Wide(), true
}

// Span undoes [OfSpan].
func Span(item string) (value.Span, bool) {
	bits, ok := Wide(item)
	return value.SpanFromBits(bits), ok
}

// String undoes [OfText] and [OfNested].
func String(item string) (string, bool) {
	if item == null {
		return "", false
	}
	return value.Item(item).Text(), true
}

// Pack returns the list or the struct of the items.
func Pack(b *fn.Buffer, items ...string) string {
	size := 0
	for _, item := range items {
		size += len(item)
	}
	out := open(b, size, len(items))
	for _, item := range items {
		out.Item(value.Item(item))
	}
	return finish(b, out)
}

// open begins a result that is likely to have so many bytes in so many items.
func open(b *fn.Buffer, size, items int) *value.Builder {
	fn.CheckSize("a list, struct or map", size)
	out := b.Build(itemRoom + size + 4*items)
	out.Open()
	return out
}

func finish(b *fn.Buffer, out *value.Builder) string {
	out.Close()
	return b.Built()
}

// Field returns the item at an index of a struct, counted from 0.
func Field(s string, index int) string { return string(value.Nested(s).At(index)) }

// Parse reads a text as the nested type t, or fails.
func Parse(b *fn.Buffer, s string, t value.Type) string {
	if value.ParseNested(b.Build(itemRoom+2*len(s)), s, t, false) != nil {
		fn.Failf("cannot cast %s to %s", fn.Quote(s), t)
	}
	return b.Built()
}

// TryParse is [Parse] for TRY_CAST, which makes a NULL of each part that it cannot read.
func TryParse(b *fn.Buffer, s string, t value.Type) (string, bool) {
	err := value.ParseNested(b.Build(itemRoom+2*len(s)), s, t, true)
	return b.Built(), err == nil
}

// Inner is [String] for the item of a nested value that is not NULL.
func Inner(item string) string { return string(value.Item(item).Nested()) }
