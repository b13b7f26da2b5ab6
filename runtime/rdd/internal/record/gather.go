package record

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/typed"
	"github.com/rddc/rddc/runtime/value"
)

// Gather sets to[i] to column i of rows, which must not be empty, reusing its memory.
// It fails on a value that a file would change, or that could not be read back.
func Gather[T any](to []column.Vector, columns []Column, rows []T) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case fn.Error:
			err = p
		default:
			panic(p)
		}
	}()
	for i := range columns {
		v := &to[i]
		v.Nulls = sized(v.Nulls, len(rows))
		columns[i].gather(v, laneOf(rows))
	}
	return nil
}

func (c *Column) gather(v *column.Vector, rows lane) {
	from, name := target{c, rows, v.Nulls}, "field "+c.GoName
	switch t := c.Type; t.Kind {
	case value.Boolean:
		take(&v.Ints, from, func(b bool) (n int64) {
			if b {
				n = 1
			}
			return n
		})
	case value.TinyInt:
		widen[int8](&v.Ints, from)
	case value.SmallInt:
		widen[int16](&v.Ints, from)
	case value.Integer:
		widen[int32](&v.Ints, from)
	case value.BigInt:
		widen[int64](&v.Ints, from)
	case value.Float:
		widen[float32](&v.Floats, from)
	case value.Double:
		widen[float64](&v.Floats, from)
	case value.Date:
		take(&v.Ints, from, func(t time.Time) int64 { return int64(typed.Date(name, t)) })
	case value.Timestamp:
		take(&v.Ints, from, func(t time.Time) int64 { return int64(typed.Timestamp(name, t)) })
	case value.Interval:
		take(&v.Wides, from, value.Span.Bits)
	case value.Decimal:
		precision, scale := int(t.Precision), int(t.Scale)
		if t.Layout() == value.Ints {
			take(&v.Ints, from, func(d rdd.Decimal) int64 { return typed.Decimal(name, d, precision, scale) })
		} else {
			take(&v.Wides, from, func(d rdd.Decimal) value.Int128 { return typed.WideDecimal(name, d, precision, scale) })
		}
	case value.Varchar:
		if c.AnyScale {
			takeStrings(&v.Strings, from, func(d rdd.Decimal) string {
				scale := min(d.Scale, value.MaxDigits)
				return rdd.Decimal{Unscaled: typed.WideDecimal(name, d, value.MaxDigits, int(scale)), Scale: scale}.String()
			})
			return
		}
		takeStrings(&v.Strings, from, func(s string) string {
			if !utf8.ValidString(s) {
				fn.Fail(fmt.Sprintf("%s: %.60q is not UTF-8", name, s))
			}
			return s
		})
	}
}

func widen[V, S number](out *[]S, from target) { take(out, from, func(n V) S { return S(n) }) }

func takeStrings[V any](out *column.Strings, from target, f func(V) string) {
	texts := make([]string, 0, column.Window)
	take(&texts, from, f)
	out.Reset()
	for _, text := range texts {
		out.Append(text)
	}
}

// take sets the NULL flags, and out to f of each other value.
func take[V, S any](out *[]S, from target, f func(V) S) {
	*out = sized(*out, len(from.nulls))
	clear(*out)
	field, valid := from.rows.field(from.offset), from.rows.field(from.valid)
	for i := range from.nulls {
		var v *V
		switch {
		case from.holder == byPointer:
			v = *at[*V](field, i)
		case from.holder == inPlace || *at[bool](valid, i):
			v = at[V](field, i)
		}
		if from.nulls[i] = v == nil; v != nil {
			(*out)[i] = f(*v)
		}
	}
}

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
