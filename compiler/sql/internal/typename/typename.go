// Package typename reads the names of SQL types as DuckDB means them. MySQL's
// grammar gives several of them another meaning and lacks the rest.
package typename

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/runtime/value"
)

var kinds = map[string]value.Kind{
	"boolean": value.Boolean, "bool": value.Boolean, "logical": value.Boolean,
	"tinyint": value.TinyInt, "int1": value.TinyInt, "byte": value.TinyInt,
	"smallint": value.SmallInt, "int2": value.SmallInt, "int16": value.SmallInt, "short": value.SmallInt,
	"integer": value.Integer, "int": value.Integer, "int4": value.Integer, "int32": value.Integer, "signed": value.Integer,
	"bigint": value.BigInt, "int8": value.BigInt, "int64": value.BigInt, "long": value.BigInt,
	"float": value.Float, "float4": value.Float, "real": value.Float,
	"double": value.Double, "float8": value.Double,
	"decimal": value.Decimal, "dec": value.Decimal, "numeric": value.Decimal,
	"varchar": value.Varchar, "text": value.Varchar, "string": value.Varchar, "char": value.Varchar,
	"character": value.Varchar, "bpchar": value.Varchar, "nvarchar": value.Varchar,
	"date":      value.Date,
	"timestamp": value.Timestamp, "datetime": value.Timestamp, "timestamp_us": value.Timestamp, "timestamp_ntz": value.Timestamp,
	"interval": value.Interval,

	"utinyint": value.UTinyInt, "uint8": value.UTinyInt, "usmallint": value.USmallInt, "uint16": value.USmallInt,
	"uinteger": value.UInteger, "uint32": value.UInteger, "ubigint": value.UBigInt, "uint64": value.UBigInt,
	"timestamp_s": value.TimestampS, "timestamp_ms": value.TimestampMS, "timestamp_ns": value.TimestampNS,
	"timestamptz": value.TimestampTZ, "timestamp_ltz": value.TimestampTZ, "time": value.Time,
	"uuid": value.UUID, "json": value.JSON,
	"blob": value.Blob, "bytea": value.Blob, "binary": value.Blob, "varbinary": value.Blob,
	"array": value.List, "map": value.Map, "struct": value.Struct, "row": value.Struct, "tuple": value.Struct,
}

// unsupported gives, for each type that rddc lacks, the nearest that it has.
var unsupported = map[string]string{
	"hugeint": "DECIMAL(38,0)", "int128": "DECIMAL(38,0)", "uhugeint": "DECIMAL(38,0)",
	"unsigned": "UINTEGER", "timetz": "TIME", "enum": "VARCHAR", "variant": "JSON", "union": "STRUCT", "bit": "BLOB",
}

// Starts reports whether t is the first word of a type, supported or not.
func Starts(t lex.Token) bool {
	_, known := kinds[t.Key()]
	_, lacking := unsupported[t.Key()]
	return t.Kind == lex.Word && (known || lacking)
}

// Parse consumes a type.
func Parse(c *lex.Cursor) value.Type {
	if !c.Peek(0).IsName() {
		panic(c.Expected("a type"))
	}
	name := c.Next()
	t := value.Type{Kind: kindOf(name)}
	switch t.Kind {
	case value.Double:
		c.Accept("precision")
	case value.Float:
		if bits := sizes(c, 1); bits != nil && bits[0] > 24 {
			t.Kind = value.Double
		}
	case value.Varchar:
		c.Accept("varying")
		sizes(c, 1) // DuckDB does not enforce a length
	case value.Decimal:
		t = decimal(name, sizes(c, 2))
	case value.Timestamp:
		t.Kind = timestamp(name, c)
	case value.Time:
		if c.At("with time zone") {
			panic(name.Unsupported("the type TIME WITH TIME ZONE").WithHint("use TIME"))
		}
		c.Accept("without time zone")
	case value.List, value.Struct, value.Map:
		t = nested(name, t.Kind, c)
	}
	return lists(name, t, c)
}

// timestamp consumes the digits of a second and the zone that may follow TIMESTAMP.
func timestamp(name lex.Token, c *lex.Cursor) value.Kind {
	digits := append(sizes(c, 1), 6)[0]
	if digits > 9 {
		panic(name.Errorf("a TIMESTAMP has at most 9 digits after its seconds"))
	}
	if c.Accept("with time zone") {
		return value.TimestampTZ
	}
	c.Accept("without time zone")
	return [...]value.Kind{value.TimestampS, value.TimestampMS, value.Timestamp, value.TimestampNS}[(digits+2)/3]
}

func kindOf(name lex.Token) value.Kind {
	if kind, ok := kinds[name.Key()]; ok {
		return kind
	}
	if nearest, ok := unsupported[name.Key()]; ok {
		err := name.Unsupported("the type " + strings.ToUpper(name.Text))
		if nearest != "" {
			err.Hint = "use " + nearest
		}
		panic(err)
	}
	panic(name.Errorf("there is no type %q", name.Text).WithHint(diag.DidYouMean(name.Text, slices.Sorted(maps.Keys(kinds)))))
}

func decimal(name lex.Token, sizes []int) value.Type {
	if sizes == nil {
		return value.DecimalOf(18, 3)
	}
	precision, scale := sizes[0], append(sizes, 0)[1]
	if precision < 1 || precision > value.MaxDigits || scale > precision {
		panic(name.Errorf("there is no DECIMAL(%d,%d)", precision, scale).
			WithHint("the precision is from 1 to 38, and the scale is no more than the precision"))
	}
	return value.DecimalOf(precision, scale)
}

// sizes consumes up to most whole numbers in parentheses, if a Group comes next.
func sizes(c *lex.Cursor, most int) []int {
	if !c.At("(") {
		return nil
	}
	var numbers []int
	for _, item := range c.Next().Enter().List() {
		t := item.Take(lex.Number, "a whole number")
		n, err := strconv.Atoi(t.Text)
		if err != nil || len(numbers) == most {
			panic(t.Unexpected())
		}
		item.Finish()
		numbers = append(numbers, n)
	}
	return numbers
}
