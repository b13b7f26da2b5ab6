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

func typeOf(e *element) columnType {
	t := columnType{physical: e.physical, width: physicalWidth(e), annotation: e.annotation}
	if t.typ = t.sqlType(); t.typ.Kind == value.Unknown && t.meaning != isNull {
		t.unsupported = t.unsupportedName()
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
		kind = value.UBigInt
	case is(isUnsigned, format.Int32):
		kind = value.UTinyInt + min(integerOfBits(t.bits), value.Integer) - value.TinyInt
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
	case is(isJSON, format.ByteArray):
		kind = value.JSON
	case is(isUUID, format.FixedLenByteArray) && t.width == 16:
		kind = value.UUID
	case is(unannotated, format.ByteArray), is(isBSON, format.ByteArray), is(unannotated, format.FixedLenByteArray) && t.width > 0:
		kind = value.Blob
	case is(isTime, format.Int32) && t.unit == millis, is(isTime, format.Int64) && (t.unit == micros || t.unit == nanos):
		kind = value.Time
	case is(isDate, format.Int32):
		kind = value.Date
	case is(unannotated, format.Int96):
		kind = value.Timestamp
	case is(isTimestamp, format.Int64) && millis <= t.unit && t.unit <= nanos:
		kind = t.timestampKind()
	case is(isInterval, format.FixedLenByteArray) && t.width == 12:
		kind = value.Interval
	}
	return value.Type{Kind: kind}
}

func (t *columnType) timestampKind() value.Kind {
	switch {
	case t.utc:
		return value.TimestampTZ
	case t.unit == nanos:
		return value.TimestampNS
	}
	return value.Timestamp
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
	case isGeometry:
		return string(t.meaning)
	case isDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d) in %s", t.precision, t.scale, t.physical)
	case unannotated:
		return fmt.Sprintf("%s of %d bytes", t.physical, t.width)
	}
	return fmt.Sprintf("%s in %s", t.meaning, t.physical)
}

func (t *columnType) typeName() string {
	if t.unsupported != "" {
		return t.unsupported
	}
	return t.typ.String()
}

// readsAs reports whether each value of t either keeps its worth as a value of the given
// type or can be seen not to fit it. Only a timestamp may lose something: its nanoseconds.
func (t *columnType) readsAs(to value.Type) bool {
	switch from := t.typ; {
	case t.unsupported != "":
		return t.meaning == isGeometry && t.physical == format.ByteArray && to.Kind == value.Blob
	case isExact(from) && isExact(to):
		return to.Scale >= from.Scale
	case from.IsInteger() && to.Kind == value.Double:
		return t.physical == format.Int32
	case isBytes(from) && isBytes(to):
		return true
	case from.IsTimestamp() && to.Kind == value.TimestampMS:
		return t.unit == millis
	case from.IsTimestamp() && to.Kind == value.TimestampNS:
		return t.physical != format.Int96
	case from.IsTimestamp():
		return to.Kind == value.Timestamp || to.Kind == value.TimestampTZ
	default:
		return widens(from, to)
	}
}

func isWhole(t value.Type) bool { return t.IsInteger() || t.IsUnsigned() }

func isExact(t value.Type) bool { return isWhole(t) || t.Kind == value.Decimal }

func isBytes(t value.Type) bool { return t.Layout() == value.Strings && !t.IsNested() }

// widens reports whether every value of one type is a value of another, leaving
// aside conversions to decimals and nested types.
func widens(from, to value.Type) bool {
	switch {
	case from == to, from.Kind == value.Unknown:
		return true
	case isWhole(to):
		return isWhole(from) && from.Bits() < to.Bits() && (from.IsUnsigned() || to.IsInteger())
	case to.IsFloat():
		return (isWhole(from) || from.IsFloat()) && 2*from.Bits() <= to.Bits()
	case to.Kind == value.Varchar:
		return from.Kind == value.JSON
	case to.Kind == value.TimestampTZ: // which is in UTC, as a plain one is taken to be
		return from.Kind == value.Date || from.Kind == value.Timestamp
	}
	return from.Kind == value.Date && to.Kind == value.Timestamp
}
