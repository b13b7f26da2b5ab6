package parquetio

import (
	"encoding/binary"
	"reflect"
	"unsafe"

	"github.com/parquet-go/parquet-go"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

const (
	int32Digits = 9  // of the widest decimal that is stored as an INT32
	wideBytes   = 16 // of a decimal that is too wide for an INT64
)

// A group keeps its fields in order, which parquet.Group would sort by name.
type group struct {
	parquet.Group
	fields []parquet.Field
}

func (g group) Fields() []parquet.Field { return g.fields }

type field struct {
	parquet.Node
	name string
}

func (f field) Name() string { return f.name }

// Value is only for writing rows by reflection.
func (field) Value(reflect.Value) reflect.Value { return reflect.Value{} }

func schemaOf(columns []table.Field) *parquet.Schema {
	root := group{Group: parquet.Group{}}
	for _, c := range columns {
		node := nodeOf(c.Type)
		if !c.NotNull {
			node = parquet.Optional(node)
		}
		root.Group[c.Name], root.fields = node, append(root.fields, field{node, c.Name})
	}
	return parquet.NewSchema("schema", root)
}

func nodeOf(t value.Type) parquet.Node {
	switch t.Kind {
	case value.Boolean:
		return parquet.Leaf(parquet.BooleanType)
	case value.Float:
		return parquet.Leaf(parquet.FloatType)
	case value.Double:
		return parquet.Leaf(parquet.DoubleType)
	case value.Varchar:
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	case value.Date:
		return parquet.Date()
	case value.Timestamp:
		return parquet.TimestampAdjusted(parquet.Microsecond, false)
	case value.Decimal:
		stored := parquet.FixedLenByteArrayType(wideBytes)
		if t.Precision <= int32Digits {
			stored = parquet.Int32Type
		} else if t.Layout() == value.Ints {
			stored = parquet.Int64Type
		}
		return parquet.Decimal(int(t.Scale), int(t.Precision), stored)
	}
	return parquet.Int(8 << (t.Kind - value.TinyInt))
}

// stored returns a row's value as the physical type that nodeOf chose. A wide decimal
// is put in scratch.
func stored(kind parquet.Kind, v *column.Vector, row int, scratch []byte) parquet.Value {
	switch kind {
	case parquet.Boolean:
		return parquet.BooleanValue(v.Ints[row] != 0)
	case parquet.Int32:
		return parquet.Int32Value(int32(v.Ints[row]))
	case parquet.Int64:
		return parquet.Int64Value(v.Ints[row])
	case parquet.Float:
		return parquet.FloatValue(float32(v.Floats[row]))
	case parquet.Double:
		return parquet.DoubleValue(v.Floats[row])
	case parquet.FixedLenByteArray:
		n, b := v.Wides[row], scratch[row*wideBytes:][:0]
		return parquet.FixedLenByteArrayValue(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(b, uint64(n.Hi)), n.Lo))
	}
	text := v.Strings.At(row)
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text)))
}
