package ir

import "github.com/rddc/rddc/runtime/value"

// Type is a SQL type.
type Type = value.Type

// The types that take no parameters.
var (
	Unknown   = Type{Kind: value.Unknown}
	Boolean   = Type{Kind: value.Boolean}
	TinyInt   = Type{Kind: value.TinyInt}
	SmallInt  = Type{Kind: value.SmallInt}
	Integer   = Type{Kind: value.Integer}
	BigInt    = Type{Kind: value.BigInt}
	Float     = Type{Kind: value.Float}
	Double    = Type{Kind: value.Double}
	Varchar   = Type{Kind: value.Varchar}
	Date      = Type{Kind: value.Date}
	Timestamp = Type{Kind: value.Timestamp}
	Interval  = Type{Kind: value.Interval}
	Opaque    = Type{Kind: value.Opaque}

	UTinyInt    = Type{Kind: value.UTinyInt}
	USmallInt   = Type{Kind: value.USmallInt}
	UInteger    = Type{Kind: value.UInteger}
	UBigInt     = Type{Kind: value.UBigInt}
	Time        = Type{Kind: value.Time}
	TimestampS  = Type{Kind: value.TimestampS}
	TimestampMS = Type{Kind: value.TimestampMS}
	TimestampNS = Type{Kind: value.TimestampNS}
	TimestampTZ = Type{Kind: value.TimestampTZ}
	UUID        = Type{Kind: value.UUID}
	Blob        = Type{Kind: value.Blob}
	JSON        = Type{Kind: value.JSON}
)

// maxTypeText bounds the size of a type, which nesting could otherwise double at each level.
const maxTypeText = 1 << 20

// CheckType refuses a nested type that is past the limits.
func CheckType(t Type) error {
	switch {
	case t.Depth() > value.MaxDepth:
		return typeErrorf("lists, structs and maps nest more than %d deep", value.MaxDepth)
	case t.IsNested() && len(t.String()) > maxTypeText:
		return typeErrorf("this type takes more than %d bytes to spell", maxTypeText)
	}
	return nil
}
