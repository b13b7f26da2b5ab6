package value

import (
	"encoding/binary"
	"iter"
	"math"
	"strings"
	"unsafe"
)

// A Nested is a list, a struct or a map, encoded so that its bytes compare as SQL
// compares the values. Whatever stores, hashes or sorts strings so serves these too.
// A struct is encoded as the list of its fields, and a map as the list of its entries.
//
//	items | 0 | where each item ends | the width of those offsets
//
// No item is the start of another, so a comparison is decided before it reaches the
// offsets. They are there to find any item in constant time.
//
// The empty string reads as an empty list, so that it is safe as a NULL's value.
type Nested string

// An Item is one element or field of a [Nested], encoded in the same spirit: a NULL
// sorts last. Its first byte tells its layout.
type Item string

const (
	endMark    = 0x00
	textMark   = 0x01 // then the bytes with 0 and 1 escaped, a 0 and, if any were escaped, a 1
	nestedMark = 0x02
	floatMark  = 0x03
	wideMark   = 0x04
	spanMark   = 0x05 // then the normal length, the months and the days
	intMark    = 0x80 // plus the number of bytes that follow; a negative's mark lies as far below 0x7F
	nullMark   = 0xFF

	escape  = 0x01
	signBit = 1 << 63
)

// NullItem is a NULL of any type.
const NullItem Item = "\xff"

// offsets returns the ends of the items, and the width of each.
func (n Nested) offsets() (table string, width int) {
	last := len(n) - 1
	if last <= 1 {
		return "", 1
	}
	width = int(n[last])
	return string(n[offsetAt(string(n), last-width, width)+1 : last]), width
}

func offsetAt(table string, at, width int) int {
	switch width {
	case 1:
		return int(table[at])
	case 2:
		return int(binary.LittleEndian.Uint16(bytesOf(table[at:])))
	case 4:
		return int(binary.LittleEndian.Uint32(bytesOf(table[at:])))
	}
	return int(binary.LittleEndian.Uint64(bytesOf(table[at:])))
}

func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func viewOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Len returns the number of items.
func (n Nested) Len() int {
	if last := len(n) - 1; last > 1 && n[last] == 1 {
		return last - int(n[last-1]) - 1
	}
	table, width := n.offsets()
	return len(table) >> (width>>1 - width>>3)
}

// At returns the item at an index, counted from 0, or NULL if there is none.
func (n Nested) At(index int) Item {
	if last := len(n) - 1; last > 1 && n[last] == 1 { // most values are so short
		// The end mark before the offsets serves as the first item's start.
		if ends := n[n[last-1]:last]; uint(index) < uint(len(ends)-1) {
			return Item(n[ends[index]:ends[index+1]])
		}
		return NullItem
	}
	return n.atWide(index)
}

func (n Nested) atWide(index int) Item {
	table, width := n.offsets()
	if uint(index) >= uint(len(table)) || index*width >= len(table) {
		return NullItem
	}
	start := 0
	if index > 0 {
		start = offsetAt(table, (index-1)*width, width)
	}
	return Item(n[start:offsetAt(table, index*width, width)])
}

// All yields the items with their indexes.
func (n Nested) All() iter.Seq2[int, Item] {
	return func(yield func(int, Item) bool) {
		table, width := n.offsets()
		for i, start := 0, 0; i*width < len(table); i++ {
			end := offsetAt(table, i*width, width)
			if !yield(i, Item(n[start:end])) {
				return
			}
			start = end
		}
	}
}

// IsNull reports whether the item is NULL, in which case it has no value to read.
func (it Item) IsNull() bool { return it[0] == nullMark }

// Int returns a value of the Ints layout.
func (it Item) Int() int64 {
	n := int64(it[0]>>7) - 1
	for i := 1; i < len(it); i++ {
		n = n<<8 | int64(it[i])
	}
	return n
}

func (it Item) word(at int) uint64 { return binary.BigEndian.Uint64(bytesOf(string(it[at:]))) }

// Float returns a value of the Floats layout.
func (it Item) Float() float64 {
	bits := it.word(1)
	return math.Float64frombits(bits ^ (uint64(int64(^bits)>>63) | signBit))
}

// Wide returns a value of the Wides layout.
func (it Item) Wide() Int128 {
	if it[0] == spanMark {
		return it.Span().Bits()
	}
	return it.twoWords()
}

func (it Item) twoWords() Int128 { return Int128{Lo: it.word(9), Hi: int64(it.word(1) ^ signBit)} }

// Span returns an INTERVAL.
func (it Item) Span() Span {
	s := SpanFromBits(Int128{Lo: it.word(17)})
	s.Micros = int64(it.twoWords().Lo - s.Normal().Lo)
	return s
}

// Text returns a value of the Strings layout. It shares the item's memory, unless it
// is a text with bytes 0 or 1 in it.
func (it Item) Text() string {
	last := len(it) - 1
	switch {
	case it[0] == nestedMark:
		return string(it[1:])
	case it[last] == endMark:
		return string(it[1:last])
	}
	return unescape(string(it[1 : last-1]))
}

func unescape(s string) string {
	var text strings.Builder
	text.Grow(len(s))
	for i := 0; i < len(s); i++ {
		if s[i] == escape {
			i++
			text.WriteByte(s[i] - 1)
		} else {
			text.WriteByte(s[i])
		}
	}
	return text.String()
}

// Nested returns a list, a struct or a map. A NULL gives an empty one.
func (it Item) Nested() Nested { return Nested(it[1:]) }

// Value returns the item in the Go type that t's kind names, or nil if it is NULL.
func (it Item) Value(t Type) any {
	switch layout := t.Layout(); {
	case it.IsNull():
		return nil
	case layout == Ints:
		return FromLayoutInt(it.Int(), t)
	case layout == Strings:
		return it.Text()
	case t.Kind == Interval:
		return it.Span()
	case layout == Wides:
		return it.Wide()
	case t.Kind == Float:
		return float32(it.Float())
	}
	return it.Float()
}
