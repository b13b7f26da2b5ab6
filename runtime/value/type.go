// Package value defines SQL's types, the Go values that stand for them, and
// their text forms. The compiler and every job share these definitions.
package value

import "fmt"

// Kind is a SQL type without its parameters.
type Kind uint8

// The kinds, each with the Go type that holds its values in generated code.
const (
	Unknown   Kind = iota // a bare NULL, or a parameter before its first use
	Boolean               // bool
	TinyInt               // int8
	SmallInt              // int16
	Integer               // int32
	BigInt                // int64
	Float                 // float32
	Double                // float64
	Decimal               // int64 up to MaxNarrowDigits, Int128 beyond; unscaled
	Varchar               // string
	Date                  // Days
	Timestamp             // Micros
	Interval              // Span
	Opaque                // a value of the DSL, of any Go type

	UTinyInt    // int64
	USmallInt   // int64
	UInteger    // int64
	UBigInt     // Int128
	Time        // Clock
	TimestampS  // Micros, in whole seconds
	TimestampMS // Micros, in whole milliseconds
	TimestampNS // Nanos
	TimestampTZ // Micros, in UTC
	UUID        // Int128; see UUIDOf
	Blob        // string
	JSON        // string
	List        // string; see Nested
	Struct      // string
	Map         // string
)

// The precision of the widest decimal in one word, and in two.
const (
	MaxNarrowDigits = 18
	MaxDigits       = 38
)

var kindNames = [...]string{
	Unknown: "NULL", Boolean: "BOOLEAN", TinyInt: "TINYINT", SmallInt: "SMALLINT",
	Integer: "INTEGER", BigInt: "BIGINT", Float: "FLOAT", Double: "DOUBLE", Decimal: "DECIMAL",
	Varchar: "VARCHAR", Date: "DATE", Timestamp: "TIMESTAMP", Interval: "INTERVAL", Opaque: "GO",
	UTinyInt: "UTINYINT", USmallInt: "USMALLINT", UInteger: "UINTEGER", UBigInt: "UBIGINT", Time: "TIME",
	TimestampS: "TIMESTAMP_S", TimestampMS: "TIMESTAMP_MS", TimestampNS: "TIMESTAMP_NS", TimestampTZ: "TIMESTAMP WITH TIME ZONE",
	UUID: "UUID", Blob: "BLOB", JSON: "JSON", List: "LIST", Struct: "STRUCT", Map: "MAP",
}

// Type is a SQL type. Types compare with ==.
type Type struct {
	Kind             Kind
	Precision, Scale uint8  // of a Decimal
	shape            *shape // of a List, Struct or Map
}

// DecimalOf returns the type DECIMAL(precision, scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: uint8(precision), Scale: uint8(scale)}
}

// String returns the type as SQL spells it.
func (t Type) String() string {
	if t.Kind == Decimal {
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	}
	if t.IsNested() {
		return t.shape.spelling
	}
	return kindNames[t.Kind]
}

// IsInteger reports whether t is one of the signed integer types.
func (t Type) IsInteger() bool { return TinyInt <= t.Kind && t.Kind <= BigInt }

// IsUnsigned reports whether t is one of the unsigned integer types.
func (t Type) IsUnsigned() bool { return UTinyInt <= t.Kind && t.Kind <= UBigInt }

// Bits returns the width of the integer or float type t.
func (t Type) Bits() int {
	switch {
	case t.Kind <= BigInt:
		return 8 << (t.Kind - TinyInt)
	case t.Kind <= Double:
		return 32 << (t.Kind - Float)
	}
	return 8 << (t.Kind - UTinyInt)
}

// Holds reports whether n is a value of the signed or unsigned integer type t.
func (t Type) Holds(n int64) bool {
	if t.Kind > BigInt {
		return n >= 0 && n>>t.Bits() == 0
	}
	spare := uint(64-8<<(t.Kind-TinyInt)) & 63
	return n<<spare>>spare == n
}

// IsFloat reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloat() bool { return t.Kind == Float || t.Kind == Double }

// IsNumeric reports whether t is a signed integer, float or decimal type.
func (t Type) IsNumeric() bool { return TinyInt <= t.Kind && t.Kind <= Decimal }

// Layout is how a column of values lies in memory. Storage, hashing and
// selection care about the layout alone, so a new type needs none of its own.
type Layout uint8

// The layouts.
const (
	Ints    Layout = iota // booleans (0 and 1), integers, narrow decimals, dates, times, timestamps
	Floats                // FLOAT is widened, which loses nothing
	Wides                 // wide decimals, UBIGINT, UUID, and intervals as Span.Bits
	Strings               // texts, blobs and nested values
)

// Layout returns the layout of a column of type t.
func (t Type) Layout() Layout {
	switch {
	case t.IsFloat():
		return Floats
	case t.Kind == Varchar, t.Kind >= Blob:
		return Strings
	case t.Kind == Interval, t.Kind == UBigInt, t.Kind == UUID, t.Kind == Decimal && t.Precision > MaxNarrowDigits:
		return Wides
	}
	return Ints
}

// Days is a DATE: the days since 1970-01-01.
type Days int32

// Micros is a TIMESTAMP: the microseconds since 1970-01-01 00:00:00, in no zone.
type Micros int64

// Span is an INTERVAL. Its parts are kept apart because a month has no fixed
// number of days.
type Span struct {
	Months, Days int32
	Micros       int64
}

// Int128 is a signed integer of two words: the unscaled value of a wide decimal.
type Int128 struct {
	Lo uint64
	Hi int64
}
