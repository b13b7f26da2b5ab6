package write

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

// pageBytes of plain values end a page. It then stays in the second-level cache, here
// and in a reader.
const pageBytes = 256 << 10

// A chunk gathers a leaf's entries for a row group. An entry is a pair of levels, and a
// value if its definition level is the highest.
type chunk struct {
	*leaf
	definitions, repetitions []uint8 // empty if the leaf has no such levels
	plain                    []byte  // but a byte for each boolean; only the latest values while the dictionary is whole
	dictionary               dictionary

	at   position   // the end of the entries
	cuts []position // between pages, each at the start of a row
	err  error      // about a value that cannot be stored
}

// A position is a place in a chunk, counted in three ways.
type position struct{ entries, values, bytes int }

func (c *chunk) reset(groupRows int) {
	*c = chunk{
		leaf: c.leaf, definitions: c.definitions[:0], repetitions: c.repetitions[:0], plain: c.plain[:0],
		dictionary: c.dictionary, cuts: append(c.cuts[:0], position{}),
	}
	if cap(c.plain) > maxGroupBytes/4 && c.width == 0 { // or each column in turn could keep a whole group's memory
		c.plain = nil
	}
	c.dictionary.reset(groupRows, c.physical != format.Boolean)
}

func (c *chunk) held() int {
	return len(c.definitions) + len(c.repetitions) + c.at.bytes + 4*len(c.dictionary.codes) + bytesPerEntry*c.dictionary.entries()
}

// isCoded reports whether the dictionary is the smaller way to store the values.
func (c *chunk) isCoded() bool { return c.dictionary.whole && c.dictionary.size() < c.at.bytes }

// endRows follows each few whole rows, while their values are still in the cache.
func (c *chunk) endRows(recent *guesses) error {
	if d, n := &c.dictionary, c.at.values; d.whole && len(d.codes) == 0 && n >= leastJudged && hasMoreThan(n-n/4, c.plain, c.width) {
		d.whole, d.putOff = false, true
	}
	if d := &c.dictionary; d.whole {
		d.add(c.plain, c.at.values-len(d.codes), c.width, recent)
		if c.at.bytes, c.plain = c.at.bytes+len(c.plain), c.plain[:0]; d.overfull() || d.entries() > eagerEntries {
			d.putOff = !d.overfull()
			c.dropDictionary()
		}
	} else {
		c.at.bytes = len(c.plain)
	}
	if last := c.cuts[len(c.cuts)-1]; max(c.at.bytes-last.bytes, c.at.entries-last.entries) >= pageBytes {
		c.cuts = append(c.cuts, c.at)
	}
	return c.err
}

// settle ends the chunk with either its codes or all its plain values, whichever are smaller.
func (c *chunk) settle(recent *guesses) {
	if d := &c.dictionary; d.putOff {
		d.retry(c.plain, c.at.values, c.width, recent)
	} else if d.whole && !c.isCoded() {
		c.dropDictionary()
	}
}

func (c *chunk) dropDictionary() {
	c.plain = mem.Grow(c.plain, c.at.bytes)[:c.at.bytes]
	c.dictionary.expand(c.plain, c.width)
}

func (c *chunk) addLevels(at levels) {
	if c.at.entries++; c.definition > 0 {
		c.definitions = append(c.definitions, at.definition)
	}
	if c.repetition > 0 {
		c.repetitions = append(c.repetitions, at.repetition)
	}
}

// addRows adds rows of a column that is not nested, a run without NULLs at a time.
func (c *chunk) addRows(v *column.Vector, from, to int) {
	if c.at.entries += to - from; c.definition > 0 {
		start := len(c.definitions)
		c.definitions = mem.Grow(c.definitions, to-from)[:start+to-from]
		fillDefinitions(c.definitions[start:], v.Nulls, from)
	}
	if v.Nulls == nil {
		c.addRun(v, from, to)
		return
	}
	for start := from; start < to; {
		end := start
		for end < to && !v.Nulls[end] {
			end++
		}
		if end > start {
			c.addRun(v, start, end)
		}
		start = end + 1
	}
}

func fillDefinitions(levels []uint8, nulls []bool, from int) {
	if nulls == nil {
		levels[0] = 1
		for done := 1; done < len(levels); done *= 2 {
			copy(levels[done:], levels[:done])
		}
		return
	}
	for i, null := range nulls[from:][:len(levels)] {
		levels[i] = uint8(key.Bool(!null))
	}
}

func (c *chunk) addRun(v *column.Vector, from, to int) {
	c.at.values += to - from
	switch {
	case len(v.Ints) > 0:
		c.addInts(v.Ints[from:to])
	case len(v.Floats) > 0:
		c.addFloats(v.Floats[from:to])
	case len(v.Wides) > 0:
		c.addWides(v.Wides[from:to])
	default:
		c.addTexts(v.Strings.Data, v.Strings.Starts[from:to], v.Strings.Ends[from:to])
	}
}

// addTexts moves a short text as a whole block, which takes no call and no branch on its length.
func (c *chunk) addTexts(data []byte, starts, ends []uint32) {
	type block = [16]byte
	at := len(c.plain)
	out := mem.Grow(c.plain, int(ends[len(ends)-1]-starts[0])+4*len(starts)+len(block{}))
	out, data = out[:cap(out)], data[:cap(data)]
	for i, start := range starts {
		text, size := data[start:], int(ends[i]-start)
		binary.LittleEndian.PutUint32(out[at:], uint32(size))
		if at += 4; size <= len(block{}) && len(text) >= len(block{}) {
			*(*block)(out[at:]) = block(text)
		} else {
			copy(out[at:], text[:size])
		}
		at += size
	}
	c.plain = out[:at]
}

func (c *chunk) addItem(item value.Item, repetition uint8) {
	c.addLevels(levels{c.definition, repetition})
	switch c.at.values++; {
	case c.physical == format.ByteArray:
		c.addText(item.Text())
	case c.physical == format.Double:
		c.plain = binary.LittleEndian.AppendUint64(c.plain, math.Float64bits(item.Float()))
	case c.kind == value.BigInt:
		c.plain = binary.LittleEndian.AppendUint64(c.plain, uint64(item.Int()))
	case c.physical == format.Int32:
		c.plain = binary.LittleEndian.AppendUint32(c.plain, uint32(item.Int()))
	case c.physical == format.Float:
		c.addFloats([]float64{item.Float()})
	case c.physical == format.FixedLenByteArray, c.kind == value.UBigInt:
		c.addWides([]value.Int128{item.Wide()})
	default:
		c.addInts([]int64{item.Int()})
	}
}

// extend returns room for n more values.
func (c *chunk) extend(n int) []byte {
	start, size := len(c.plain), n*c.width
	if start+size > cap(c.plain) {
		c.plain = mem.Grow(c.plain, size)
	}
	c.plain = c.plain[:start+size]
	return c.plain[start:]
}

func (c *chunk) addInts(values []int64) {
	switch out := c.extend(len(values)); {
	case c.width == 1:
		convert(out, values)
	case c.width == 4:
		convert(mem.View[int32](out), values)
	case c.kind == value.TimestampMS:
		for i, micros := range values {
			binary.LittleEndian.PutUint64(out[8*i:], uint64(micros/1000))
		}
	default:
		copy(out, mem.Bytes(values))
	}
}

func (c *chunk) addFloats(values []float64) {
	if out := c.extend(len(values)); c.width == 4 {
		convert(mem.View[float32](out), values)
	} else {
		copy(out, mem.Bytes(values))
	}
}

func convert[To uint8 | int32 | float32, From int64 | float64](out []To, values []From) {
	for i, v := range values[:len(out)] {
		out[i] = To(v)
	}
}

func (c *chunk) addWides(values []value.Int128) {
	out := c.extend(len(values))[:0]
	for _, v := range values {
		switch c.kind {
		case value.UBigInt:
			out = binary.LittleEndian.AppendUint64(out, v.Lo)
		case value.UUID:
			id := value.UUIDBytes(v)
			out = append(out, id[:]...)
		case value.Interval:
			out = c.appendInterval(out, value.SpanFromBits(v))
		default:
			out = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(out, uint64(v.Hi)), v.Lo)
		}
	}
}

func (c *chunk) appendInterval(out []byte, s value.Span) []byte {
	if c.err == nil && (s.Months < 0 || s.Days < 0 || s.Micros%1000 != 0 || uint64(s.Micros/1000) > math.MaxUint32) {
		c.err = fmt.Errorf("%s does not fit a Parquet INTERVAL, which has no sign and counts up to 1,193 hours in milliseconds; cast it to VARCHAR",
			value.Format(s, value.Type{Kind: value.Interval}))
	}
	for _, part := range [...]int64{int64(s.Months), int64(s.Days), s.Micros / 1000} {
		out = binary.LittleEndian.AppendUint32(out, uint32(part))
	}
	return out
}

func (c *chunk) addText(text string) {
	c.plain = append(binary.LittleEndian.AppendUint32(c.plain, uint32(len(text))), text...)
}

// cutValue splits the first value from plain bytes, of the given width or else after its length.
func cutValue(plain []byte, width int) (first, rest []byte) {
	if width == 0 {
		width, plain = int(binary.LittleEndian.Uint32(plain)), plain[4:]
	}
	return plain[:width], plain[width:]
}
