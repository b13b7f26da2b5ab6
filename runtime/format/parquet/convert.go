package parquet

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A conversion takes a column of one file to a field of the table. Generated code
// trusts that values fit their type, so it checks them.
type conversion struct {
	from  *fileColumn // nil if the file lacks the column
	field table.Field
	parts []conversion // of a nested column: as from's children, but a struct's are the field's

	factor    value.Int128 // from the file's scale or unit to the field's
	toMicros  bool         // from nanoseconds
	low, high int64        // the field's range, if it has one in a word
}

func newConversion(from *fileColumn, field table.Field) conversion {
	c := conversion{from: from, field: field, factor: value.Widen(1)}
	to := field.Type
	switch {
	case isExact(from.typ) && isExact(to):
		c.factor = value.WidePow10(int(to.Scale - from.typ.Scale))
	case from.typ.Kind == value.Date && to.IsTimestamp():
		c.factor = value.Widen(value.MicrosPerDay)
	case from.unit != 0 && to.Kind == value.TimestampNS:
		c.factor = value.WidePow10(3 * int(nanos-from.unit))
	case from.unit == millis:
		c.factor = value.Widen(1000)
	case from.unit == nanos:
		c.toMicros = true
	}
	if to.IsFloat() {
		to = from.typ // an integer is exact in the float only if it fits its own type
	}
	c.low, c.high = rangeOf(to)
	return c
}

func rangeOf(t value.Type) (low, high int64) {
	switch {
	case t.IsInteger():
		high = math.MaxInt64 >> (64 - t.Bits())
		return ^high, high
	case t.IsUnsigned():
		return 0, math.MaxInt64 >> max(63-t.Bits(), 0)
	case t.Kind == value.Decimal && t.Layout() == value.Ints:
		high = value.Pow10(int(t.Precision)) - 1
		return -high, high
	case t.Kind == value.Date:
		return value.MinDays, value.MaxDays
	case t.Kind == value.Time:
		return 0, value.MicrosPerDay
	case t.Kind == value.TimestampNS:
		return 1 - math.MaxInt64, math.MaxInt64 - 1 // the ends stand for infinities
	case t.IsTimestamp():
		return value.MinMicros, value.MaxMicros
	}
	return math.MinInt64, math.MaxInt64
}

// A valueError is a fault in one value of those being read.
type valueError struct {
	index   int
	message string
}

func (e *valueError) Error() string { return e.message }

// read returns the next n values of p, none of them NULL, in the field's layout.
func (c *conversion) read(p *pageValues, n int) (column.Vector, error) {
	if n == 0 {
		return column.Vector{}, nil
	}
	if c.from.meaning == isNull {
		return column.Vector{}, errors.New("damaged page: a value in a column of type NULL")
	}
	v, err := p.load(&c.from.columnType, n)
	if err == nil && c.toMicros {
		v.Ints, err = c.micros(v.Ints, &p.loaded)
	}
	switch layout := c.field.Type.Layout(); {
	case err != nil, c.field.Type.Kind == value.Blob:
	case layout == value.Strings:
		err = checkText(&v.Strings, c.field.Type)
	case v.Ints != nil && layout == value.Wides:
		wides := sized[value.Int128](&p.converted, n)
		for i, x := range v.Ints {
			wides[i] = value.Widen(x)
		}
		v = column.Vector{Wides: wides}
		err = c.convertWides(&v)
	case v.Ints != nil:
		err = c.convertInts(&v, &p.converted)
	case v.Wides != nil && isExact(c.field.Type):
		err = c.convertWides(&v)
	}
	return v, err
}

// micros rounds timestamps down, which keeps the date and the second.
func (c *conversion) micros(nanos []int64, space *buffer) ([]int64, error) {
	out := sized[int64](space, len(nanos))
	for i, x := range nanos {
		if out[i] = x/1000 + x%1000>>63; x%1000 != 0 && c.field.Type.Kind == value.Time {
			return nil, &valueError{i, fmt.Sprintf("%d nanoseconds do not fit TIME, which counts microseconds", x)}
		}
	}
	return out, nil
}

// convertInts also finds the values' bounds, which unlike a file's statistics are sure.
func (c *conversion) convertInts(v *column.Vector, space *buffer) error {
	ints, factor := v.Ints, int64(c.factor.Lo)
	low, high := c.low/factor, c.high/factor
	least, most := kernel.Extremes(ints)
	switch {
	case least < low || most > high:
		i := slices.IndexFunc(ints, func(x int64) bool { return x < low || x > high })
		return c.misfit(i, value.Widen(ints[i]))
	case c.field.Type.IsFloat():
		*v = column.Vector{Floats: sized[float64](space, len(ints))}
		for i, x := range ints {
			v.Floats[i] = float64(x)
		}
		return nil
	case factor != 1:
		v.Ints = sized[int64](space, len(ints))
		for i, x := range ints {
			v.Ints[i] = x * factor
		}
	}
	v.Bounded, v.Min, v.Max = true, least*factor, most*factor
	return nil
}

func (c *conversion) convertWides(v *column.Vector) error {
	wides, to := v.Wides, c.field.Type
	scaled, narrow := c.factor != value.Widen(1), to.Layout() == value.Ints
	ints := unsafecast.Slice[int64](wides)[:len(wides)] // written behind the reading
	for i, stored := range wides {
		x, ok := stored, true
		if scaled {
			x, ok = stored.Mul(c.factor)
		}
		switch {
		case narrow:
			n, whole := x.Int64()
			ints[i], ok = n, ok && whole && c.low <= n && n <= c.high
		case to.Kind == value.UBigInt:
			ok = x.Hi == 0
		default:
			wides[i], ok = x, ok && x.Fits(int(to.Precision))
		}
		if !ok {
			return c.misfit(i, stored)
		}
	}
	if narrow {
		*v = column.Vector{Ints: ints}
	}
	return nil
}

func (c *conversion) misfit(index int, stored value.Int128) error {
	text := value.AppendWideDecimal(nil, stored, int(c.from.typ.Scale))
	if !isExact(c.from.typ) {
		return &valueError{index, fmt.Sprintf("the %s stored as %s is infinite or out of range for %s", c.from.typ, text, c.field.Type)}
	}
	return &valueError{index, fmt.Sprintf("%s does not fit %s", text, c.field.Type)}
}
