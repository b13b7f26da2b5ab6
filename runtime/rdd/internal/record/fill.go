package record

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/value"
)

// Fill sets the columns' fields of rows, which has a place for each row of the cursor's
// window. What they point to is new memory, which is never written again.
func Fill[T any](rows []T, columns []Column, from *column.Cursor) error {
	if len(rows) == 0 {
		return nil
	}
	for i := range columns {
		if err := columns[i].fill(laneOf(rows), from, i); err != nil {
			return err
		}
	}
	return nil
}

func (c *Column) fill(rows lane, from *column.Cursor, i int) error {
	to := target{c, rows, from.Nulls(i)}
	switch t := c.Type; t.Kind {
	case value.Boolean:
		convert(to, from.Ints(i), func(n int64) bool { return n != 0 })
	case value.TinyInt:
		narrow[int8](to, from.Ints(i))
	case value.SmallInt:
		narrow[int16](to, from.Ints(i))
	case value.Integer:
		narrow[int32](to, from.Ints(i))
	case value.BigInt:
		narrow[int64](to, from.Ints(i))
	case value.Float:
		narrow[float32](to, from.Floats(i))
	case value.Double:
		narrow[float64](to, from.Floats(i))
	case value.Date:
		convert(to, from.Ints(i), func(n int64) time.Time { return value.Days(n).Time() })
	case value.Timestamp:
		convert(to, from.Ints(i), func(n int64) time.Time { return value.Micros(n).Time() })
	case value.Interval:
		convert(to, from.Wides(i), value.SpanFromBits)
	case value.Decimal:
		if t.Layout() == value.Ints {
			convert(to, from.Ints(i), func(n int64) rdd.Decimal { return rdd.NewDecimal(n, t.Scale) })
		} else {
			convert(to, from.Wides(i), func(n value.Int128) rdd.Decimal { return rdd.Decimal{Unscaled: n, Scale: t.Scale} })
		}
	case value.Varchar:
		if c.AnyScale {
			return parseDecimals(to, from.Strings(i), from.StringIndex(i))
		}
		put[string](to, func(values lane) { copyStrings(values, from.Strings(i), from.StringIndex(i), to.nulls) })
	}
	return nil
}

// A target is one field of some rows, and the rows in which it is to be NULL.
type target struct {
	*Column
	rows  lane
	nulls []bool
}

// put has write set a value for each row, and then makes the NULLs.
func put[V any](to target, write func(values lane)) {
	field := to.rows.field(to.offset)
	switch to.holder {
	case inPlace:
		write(field)
	case inNull:
		write(field)
		var zero V
		valid := to.rows.field(to.valid)
		for i, null := range to.nulls {
			if *at[bool](valid, i) = !null; null {
				*at[V](field, i) = zero
			}
		}
	case byPointer:
		values := make([]V, len(to.nulls))
		write(laneOf(values))
		for i, null := range to.nulls {
			if *at[*V](field, i) = &values[i]; null {
				*at[*V](field, i) = nil
			}
		}
	}
}

type number interface {
	int8 | int16 | int32 | int64 | float32 | float64
}

// narrow loses nothing: the reader has checked that the values fit the column's type.
func narrow[V, S number](to target, source []S) {
	put[V](to, func(values lane) {
		for i, n := range source {
			*at[V](values, i) = V(n)
		}
	})
}

func convert[V, S any](to target, source []S, f func(S) V) {
	put[V](to, func(values lane) {
		for i, s := range source {
			if !to.nulls[i] {
				*at[V](values, i) = f(s)
			}
		}
	})
}

// copyStrings takes strings out of a reader's buffer with one allocation. Where they lie
// close together or repeat, as in a dictionary, it copies their whole span at once.
func copyStrings(values lane, s *column.Strings, index []int64, nulls []bool) {
	var total int64
	low, high := uint32(math.MaxUint32), uint32(0)
	for i, k := range index {
		if !nulls[i] {
			total, low, high = total+int64(s.Ends[k]-s.Starts[k]), min(low, s.Starts[k]), max(high, s.Ends[k])
		}
	}
	if low <= high && int64(high-low) <= total+total/2 {
		span := string(s.Data[low:high])
		for i, k := range index {
			if !nulls[i] {
				*at[string](values, i) = span[s.Starts[k]-low : s.Ends[k]-low]
			}
		}
		return
	}
	var packed strings.Builder
	packed.Grow(int(total))
	for i, k := range index {
		if start := packed.Len(); !nulls[i] {
			packed.WriteString(s.At(int(k)))
			*at[string](values, i) = packed.String()[start:]
		}
	}
}

// A DecimalError is text in an AnyScale column that is not a plain decimal.
type DecimalError struct {
	Column *Column
	Text   string
}

func (e *DecimalError) Error() string {
	return fmt.Sprintf("column %q: %.60q is not a decimal in plain digits, of which there may be 38; "+
		"for other spellings, give field %s a type, as in `rdd:\",decimal(18,2)\"`", e.Column.Name, e.Text, e.Column.GoName)
}

// parseDecimals gives each number the scale that it is written in.
func parseDecimals(to target, s *column.Strings, index []int64) (err error) {
	convert(to, index, func(k int64) rdd.Decimal {
		text := strings.TrimSpace(s.At(int(k)))
		_, fraction, _ := strings.Cut(text, ".")
		t := value.DecimalOf(value.MaxDigits, min(len(fraction), value.MaxDigits))
		n, bad := value.ParseWideDecimal(text, t)
		if rounded := len(fraction) > value.MaxDigits || strings.ContainsAny(text, "eE"); err == nil && (bad != nil || rounded) {
			err = &DecimalError{to.Column, strings.Clone(text)}
		}
		return rdd.Decimal{Unscaled: n, Scale: t.Scale}
	})
	return err
}
