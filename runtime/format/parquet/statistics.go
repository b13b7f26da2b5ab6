package parquet

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/parquet/internal/write"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

// An order is a member of the format's ColumnOrder union, which says how a writer
// compared the values of a column.
type order int16

const (
	orderOfType order = 1 + iota
	totalOrderOfFloats
)

func decodeOrder(d *thriftDecoder) (o order) {
	for member := range d.fields() {
		o = order(member)
	}
	return o
}

// carefulWithNaN lists the writers whose least value is right even where there is a NaN.
// Some others let it wipe out the least value so far.
var carefulWithNaN = []string{"parquet-mr ", "parquet-cpp-arrow ", "parquet-rs ", "DuckDB"}

func (s *schema) setOrders(orders []order, writer string) {
	// Before Arrow 4, which changed its name, this writer compared the bytes of decimals as signed.
	badDecimals := strings.HasPrefix(writer, "parquet-cpp version")
	careful := slices.ContainsFunc(carefulWithNaN, func(name string) bool { return strings.HasPrefix(writer, name) })
	var set func(columns []fileColumn)
	set = func(columns []fileColumn) {
		for i := range columns {
			c := &columns[i]
			if set(c.children); c.nesting == value.Unknown && c.unsupported == "" && (!badDecimals || c.physical != format.FixedLenByteArray) {
				c.order, c.carefulWithNaN, c.neverNaN = orders[c.leaf], careful, writer == write.CreatedBy
			}
		}
	}
	if len(orders) == len(s.leaves) {
		set(s.columns)
	}
}

// statistics are what a file claims of a chunk or a page.
type statistics struct {
	ordered, signed ends // by the column's order; by the older rule of signed comparison
	exactMax        bool
	nulls           int64
	noNaN           bool
}

// ends are two values in the PLAIN encoding, without lengths. A missing one is nil.
type ends struct{ min, max []byte }

// decodeStatistics gives none in place of any that it cannot read: they are only hints.
func decodeStatistics(d *thriftDecoder, data []byte) (s statistics) {
	if len(data) == 0 {
		return s
	}
	d.reset(data)
	for id := range d.fields() {
		switch id {
		case 1:
			s.signed.max = d.bytes()
		case 2:
			s.signed.min = d.bytes()
		case 3:
			s.nulls = d.int64()
		case 5:
			s.ordered.max = d.bytes()
		case 6:
			s.ordered.min = d.bytes()
		case 7:
			s.exactMax = d.bool()
		case 9:
			s.noNaN = d.int64() == 0
		}
	}
	if d.err != nil {
		return statistics{}
	}
	return s
}

// trustedEnds returns the ends whose order is known to be SQL's.
func (c *fileColumn) trustedEnds(s *statistics) (e ends, ok bool) {
	switch isBytes := c.physical == format.ByteArray || c.physical == format.FixedLenByteArray; {
	case c.physical == format.Int96, c.meaning == isInterval: // which have no order
	case c.physical == format.ByteArray && c.meaning == isDecimal: // a writer may have cut them short
	case s.ordered.min != nil && (c.order == orderOfType || c.order == totalOrderOfFloats && c.typ.IsFloat()):
		e = s.ordered
	case !isBytes && c.meaning != isUnsigned:
		e = s.signed
	}
	return e, e.min != nil && e.max != nil
}

// A summariser turns statistics into summaries, each valid until the next.
type summariser struct {
	values pageValues
	text   []byte
}

// summarise believes a count of NULLs only where the lack of ends bears it out. Several
// writers have counted too many, or too few.
func (z *summariser) summarise(c *conversion, s *statistics, rows int64) (summary column.Summary) {
	if e, ok := c.from.trustedEnds(s); ok {
		switch c.field.Type.Layout() {
		case value.Strings:
			if s.exactMax || c.field.Type.Kind != value.Blob { // a blob may go on with any bytes
				summary = z.ofStrings(e, s.exactMax)
			}
		case value.Ints, value.Floats:
			summary = z.ofNumbers(c, e, s.noNaN || c.from.neverNaN)
		}
	}
	noEnds := s.ordered.min == nil && s.ordered.max == nil && s.signed.min == nil && s.signed.max == nil
	summary.AllNull = noEnds && s.nulls == rows && c.from.definition > 0 && !c.field.NotNull
	summary.NoNulls = c.from.definition == 0
	return summary
}

func (z *summariser) ofStrings(e ends, exactMax bool) column.Summary {
	if bytes.Compare(e.min, e.max) > 0 {
		return column.Summary{}
	}
	if z.text = append(append(z.text[:0], e.min...), e.max...); !exactMax {
		// A writer that cuts the end short should round it up. No text has this byte, so it does.
		z.text = append(z.text, 0xff)
	}
	text := mem.Text(z.text)
	return column.Summary{Bounded: true, Low: text[:len(e.min)], High: text[len(e.min):]}
}

// ofNumbers reads the ends as a page of two values. Every conversion keeps their order.
func (z *summariser) ofNumbers(c *conversion, e ends, noNaN bool) (s column.Summary) {
	width := c.from.width
	if len(e.min) != width || len(e.max) != width {
		return s
	}
	page := append(append(z.values.body.space.bytes(2 * width)[:0], e.min...), e.max...)
	if c.from.physical == format.Boolean {
		page[0] = min(page[0], 1) | min(page[1], 1)<<1
	}
	if z.values.start(&c.from.columnType, format.Plain, page, 2) != nil {
		return s
	}
	switch v, err := c.read(&z.values, 2); {
	case err != nil: // the rows must be read, to say which does not fit
		return s
	case v.Ints != nil:
		s.Min, s.Max = v.Ints[0], v.Ints[1]
	case math.IsNaN(v.Floats[0]) || math.IsNaN(v.Floats[1]):
		return s
	case noNaN || !c.from.typ.IsFloat():
		s.Min, s.Max = key.Float(v.Floats[0]), key.Float(v.Floats[1])
	case c.from.carefulWithNaN: // the ends leave out NaN, which is highest
		s.Min, s.Max = key.Float(v.Floats[0]), math.MaxInt64
	default:
		return s
	}
	if s.Bounded = true; s.Min > s.Max { // the writer took the signs wrongly
		return column.Summary{}
	}
	return s
}
