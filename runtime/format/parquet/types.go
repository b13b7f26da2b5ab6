package parquet

import (
	"fmt"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/value"
)

// A columnType is how a file stores a column, and the SQL type that this amounts to.
type columnType struct {
	physical format.Type
	width    int // the bytes of a decoded value; 0 for a BYTE_ARRAY
	annotation

	typ         value.Type // Unknown for a column that can hold only NULLs
	unsupported string     // the type's name, if it has no SQL type here
}

const blob = "BLOB"

func typeOf(e *element) columnType {
	t := columnType{physical: e.physical, annotation: e.annotation}
	switch {
	case e.repetition == format.Repeated:
		t.unsupported = string(isList)
	case !e.isLeaf && t.meaning == unannotated:
		t.unsupported = "STRUCT"
	case !e.isLeaf:
		t.unsupported = string(t.meaning)
	default:
		t.width = physicalWidth(e)
		if t.typ = t.sqlType(); t.typ.Kind == value.Unknown && t.meaning != isNull {
			t.unsupported = t.unsupportedName()
		}
	}
	return t
}

func physicalWidth(e *element) int {
	switch e.physical {
	case format.Boolean:
		return 1
	case format.Int32, format.Float:
		return 4
	case format.Int64, format.Double:
		return 8
	case format.Int96:
		return 12
	case format.FixedLenByteArray:
		return max(e.length, 0)
	}
	return 0
}

// sqlType returns the zero type if there is none.
func (t *columnType) sqlType() value.Type {
	is := func(m meaning, p format.Type) bool { return t.meaning == m && t.physical == p }
	var kind value.Kind
	switch {
	case t.meaning == isDecimal:
		stored := t.physical == format.Int32 || t.physical == format.Int64 || t.physical == format.ByteArray ||
			t.physical == format.FixedLenByteArray && t.width > 0
		if stored && 0 <= t.scale && max(t.scale, 1) <= t.precision && t.precision <= value.MaxDigits {
			return value.DecimalOf(int(t.precision), int(t.scale))
		}
	case is(isUnsigned, format.Int64):
		return value.DecimalOf(20, 0)
	case is(isUnsigned, format.Int32):
		kind = integerOfBits(t.bits + 1)
	case is(isSigned, format.Int32):
		kind = integerOfBits(t.bits)
	case is(unannotated, format.Int32):
		kind = value.Integer
	case is(unannotated, format.Int64), is(isSigned, format.Int64):
		kind = value.BigInt
	case is(unannotated, format.Boolean):
		kind = value.Boolean
	case is(unannotated, format.Float), is(isFloat16, format.FixedLenByteArray) && t.width == 2:
		kind = value.Float
	case is(unannotated, format.Double):
		kind = value.Double
	case is(isText, format.ByteArray):
		kind = value.Varchar
	case is(isDate, format.Int32):
		kind = value.Date
	case is(unannotated, format.Int96), is(isTimestamp, format.Int64) && millis <= t.unit && t.unit <= nanos:
		kind = value.Timestamp
	case is(isInterval, format.FixedLenByteArray) && t.width == 12:
		kind = value.Interval
	}
	return value.Type{Kind: kind}
}

func integerOfBits(bits int) value.Kind {
	switch {
	case bits <= 8:
		return value.TinyInt
	case bits <= 16:
		return value.SmallInt
	case bits <= 32:
		return value.Integer
	}
	return value.BigInt
}

func (t *columnType) unsupportedName() string {
	switch t.meaning {
	case isTime, isBSON, isUUID, isGeometry:
		return string(t.meaning)
	case isDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d) in %s", t.precision, t.scale, t.physical)
	case unannotated:
		return blob
	}
	return fmt.Sprintf("%s in %s", t.meaning, t.physical)
}

func (t *columnType) typeName() string {
	if t.unsupported != "" {
		return t.unsupported
	}
	return t.typ.String()
}

// readsAs reports whether each value of t either keeps its worth as a value of
// the given type or can be seen not to fit it.
func (t *columnType) readsAs(to value.Type) bool {
	switch from := t.typ; {
	case t.unsupported != "":
		return t.unsupported == blob && t.physical == format.ByteArray && to.Kind == value.Varchar
	case isExact(from) && isExact(to):
		return to.Scale >= from.Scale
	case from.IsInteger() && to.Kind == value.Double:
		return t.physical == format.Int32
	default:
		return widens(from, to)
	}
}

func isExact(t value.Type) bool { return t.IsInteger() || t.Kind == value.Decimal }

// widens reports whether every value of one type is a value of another, leaving
// aside conversions to decimals.
func widens(from, to value.Type) bool {
	switch {
	case from == to, from.Kind == value.Unknown:
		return true
	case to.IsInteger():
		return from.IsInteger() && from.Kind < to.Kind
	case to.Kind == value.Float:
		return from.IsInteger() && from.Kind <= value.SmallInt
	case to.Kind == value.Double:
		return from.IsInteger() && from.Kind <= value.Integer || from.Kind == value.Float
	}
	return from.Kind == value.Date && to.Kind == value.Timestamp
}

// commonType returns the narrowest type that holds the values of both a and b.
func commonType(a, b value.Type) (value.Type, bool) {
	for _, t := range [...]value.Type{a, b, {Kind: value.Double}} {
		if widens(a, t) && widens(b, t) {
			return t, true
		}
	}
	if !isExact(a) || !isExact(b) {
		return value.Type{}, false
	}
	scale := int(max(a.Scale, b.Scale))
	precision := max(wholeDigits(a), wholeDigits(b)) + scale
	return value.DecimalOf(precision, scale), precision <= value.MaxDigits
}

// wholeDigits returns how many digits an exact type has before the point.
func wholeDigits(t value.Type) int {
	if t.IsInteger() {
		return [...]int{3, 5, 10, 19}[t.Kind-value.TinyInt]
	}
	return int(t.Precision - t.Scale)
}
