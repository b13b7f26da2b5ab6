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
}

// unsupported gives, for each type that rddc lacks, the nearest that it has.
var unsupported = map[string]string{
	"hugeint": "DECIMAL(38,0)", "int128": "DECIMAL(38,0)", "uhugeint": "DECIMAL(38,0)", "ubigint": "DECIMAL(20,0)",
	"uinteger": "BIGINT", "usmallint": "INTEGER", "utinyint": "SMALLINT", "unsigned": "BIGINT",
	"timestamptz": "TIMESTAMP", "timestamp_s": "TIMESTAMP", "timestamp_ms": "TIMESTAMP", "timestamp_ns": "TIMESTAMP",
	"time": "INTERVAL", "timetz": "INTERVAL", "uuid": "VARCHAR", "json": "VARCHAR", "enum": "VARCHAR",
	"blob": "", "bytea": "", "binary": "", "varbinary": "", "bit": "",
	"array": "", "list": "", "map": "", "struct": "", "row": "", "union": "", "variant": "",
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
		if digits := sizes(c, 1); digits != nil && digits[0] != 6 {
			panic(name.Unsupported("a TIMESTAMP in other units than microseconds"))
		}
		if c.At("with time zone") {
			panic(name.Unsupported("the type TIMESTAMP WITH TIME ZONE").WithHint("use TIMESTAMP"))
		}
		c.Accept("without time zone")
	}
	if c.At("[", "array") {
		panic(name.Unsupported("a list type"))
	}
	return t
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
