package value

import (
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"strings"
)

// A Builder encodes nested values. Its zero value is ready.
//
//	b.Open(); b.Int(1); b.Open(); b.Text("a"); b.Null(); b.Close(); b.Close()
//
// gives (1, ['a', NULL]). With nothing open, a method that adds an item appends a lone [Item].
type Builder struct {
	// Bytes is what values are appended to. Its owner may replace it between them.
	Bytes []byte

	open []opening
	ends []int // of the items of all that is open, as places in Bytes
}

type opening struct{ start, firstEnd int }

// Reset forgets what is open, and goes on with the given bytes.
func (b *Builder) Reset(bytes []byte) { b.Bytes, b.open, b.ends = bytes, b.open[:0], b.ends[:0] }

// Open begins a list, a struct or a map, whose items come next.
func (b *Builder) Open() {
	if len(b.open) > 0 {
		b.Bytes = append(b.Bytes, nestedMark)
	}
	b.open = append(b.open, opening{len(b.Bytes), len(b.ends)})
}

// Close ends what was last opened, and returns it as a view of Bytes.
func (b *Builder) Close() Nested {
	o := b.open[len(b.open)-1]
	width := 1
	for size := uint64(len(b.Bytes) - o.start); width < 8 && size>>(8*width) != 0; {
		width *= 2
	}
	out := append(b.Bytes, endMark)
	for _, end := range b.ends[o.firstEnd:] {
		out = binary.LittleEndian.AppendUint64(out, uint64(end-o.start))
		out = out[:len(out)-8+width]
	}
	b.open, b.ends = b.open[:len(b.open)-1], b.ends[:o.firstEnd]
	b.added(append(out, byte(width)))
	return Nested(viewOf(b.Bytes[o.start:]))
}

// A Mark is a point in the work of a Builder.
type Mark struct{ bytes, open, ends int }

// Mark returns the point that b has reached.
func (b *Builder) Mark() Mark { return Mark{len(b.Bytes), len(b.open), len(b.ends)} }

// Undo drops all that came after a mark. What was open there must still be.
func (b *Builder) Undo(m Mark) {
	b.Bytes, b.open, b.ends = b.Bytes[:m.bytes], b.open[:m.open], b.ends[:m.ends]
}

func (b *Builder) added(bytes []byte) {
	if b.Bytes = bytes; len(b.open) > 0 {
		b.ends = append(b.ends, len(bytes))
	}
}

// Null adds a NULL.
func (b *Builder) Null() { b.added(append(b.Bytes, nullMark)) }

// Item adds an item of another value.
func (b *Builder) Item(it Item) { b.added(append(b.Bytes, it...)) }

// Nested adds a list, a struct or a map.
func (b *Builder) Nested(n Nested) { b.added(append(append(b.Bytes, nestedMark), n...)) }

// Int adds a value of the Ints layout.
func (b *Builder) Int(n int64) { b.added(AppendIntItem(b.Bytes, n)) }

// AppendIntItem appends the lone item of a value of the Ints layout.
func AppendIntItem(dst []byte, n int64) []byte {
	size := (bits.Len64(uint64(n^n>>63)) + 7) / 8
	dst = append(dst, byte(intMark+size)^byte(n>>63))
	return binary.BigEndian.AppendUint64(dst, uint64(n)<<(64-8*size))[:len(dst)+size]
}

// Float adds a value of the Floats layout. All NaNs become one, which sorts highest.
func (b *Builder) Float(f float64) {
	if f != f {
		f = math.NaN()
	}
	word := math.Float64bits(f)
	b.added(binary.BigEndian.AppendUint64(append(b.Bytes, floatMark), word^(uint64(int64(word)>>63)|signBit)))
}

func appendTwoWords(dst []byte, v Int128) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(v.Hi)^signBit), v.Lo)
}

// Wide adds a value of the Wides layout that is not an INTERVAL.
func (b *Builder) Wide(v Int128) { b.added(appendTwoWords(append(b.Bytes, wideMark), v)) }

// Span adds an INTERVAL.
func (b *Builder) Span(s Span) {
	b.added(binary.BigEndian.AppendUint64(appendTwoWords(append(b.Bytes, spanMark), s.Normal()), s.Bits().Lo))
}

// Text adds a VARCHAR, a BLOB or a JSON.
func (b *Builder) Text(s string) {
	if len(s) > 16 && IsPlain(s) {
		b.PlainText(s)
		return
	}
	out, plain := append(b.Bytes, textMark), 0
	for i := range len(s) {
		if s[i] <= escape {
			out, plain = append(append(out, s[plain:i]...), escape, s[i]+1), i+1
		}
	}
	if out = append(append(out, s[plain:]...), endMark); plain > 0 {
		out = append(out, escape)
	}
	b.added(out)
}

// IsPlain reports whether a text needs no escapes as an item, and so neither does any part of it.
func IsPlain(s string) bool {
	return strings.IndexByte(s, endMark) < 0 && strings.IndexByte(s, escape) < 0
}

// PlainText is [Builder.Text] for a text that [IsPlain].
func (b *Builder) PlainText(s string) {
	b.added(append(append(append(b.Bytes, textMark), s...), endMark))
}

// Value adds v, which is nil for NULL or has the Go type that t's kind names.
func (b *Builder) Value(v any, t Type) {
	switch v := v.(type) {
	case nil:
		b.Null()
	case string:
		if t.IsNested() {
			b.Nested(Nested(v))
		} else {
			b.Text(v)
		}
	case bool:
		b.Int(boolToInt(v))
	case float32:
		b.Float(float64(v))
	case float64:
		b.Float(v)
	case Int128:
		b.Wide(v)
	case Span:
		b.Span(v)
	default:
		b.Int(reflect.ValueOf(v).Int())
	}
}

func boolToInt(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
