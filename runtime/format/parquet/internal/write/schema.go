package write

import (
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// int32Digits is the precision of the widest decimal that is stored as an INT32.
const int32Digits = 9

// A schema is some fields as a tree whose leaves are the file's columns.
type schema struct {
	fields   []table.Field
	roots    []node // one for each field
	leaves   []*leaf
	elements []format.SchemaElement // the tree in preorder, as the footer has it
}

// levels count the optional or repeated elements on a path, and the repeated ones alone.
type levels struct{ definition, repetition uint8 }

// A node is a value at some depth of a field.
type node struct {
	kind       value.Kind
	levels          // where it is not NULL
	optional   bool // and so one definition level above its parent
	children   []node
	first, end int // its leaves
}

type leaf struct {
	kind     value.Kind
	physical format.Type
	width    int // of a value as it is gathered; 0 for a BYTE_ARRAY
	path     []string
	levels   // the highest
}

func newSchema(fields []table.Field) (*schema, error) {
	if len(fields) == 0 {
		return nil, errors.New("a Parquet file needs at least one column")
	}
	s := &schema{fields: fields, elements: []format.SchemaElement{{Name: "schema", NumChildren: thrift.New(int32(len(fields)))}}}
	for _, f := range fields {
		root, err := s.add([]string{f.Name}, f.Type, !f.NotNull, levels{})
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
		s.roots = append(s.roots, root)
	}
	return s, nil
}

// add appends the elements of a value below a parent with the given levels.
func (s *schema) add(path []string, t value.Type, optional bool, parent levels) (n node, err error) {
	n = node{kind: t.Kind, levels: parent, optional: optional || t.Kind == value.Unknown, first: len(s.leaves)}
	e := format.SchemaElement{Name: path[len(path)-1], RepetitionType: thrift.New(format.Required)}
	if n.optional {
		e.RepetitionType, n.definition = thrift.New(format.Optional), n.definition+1
	}
	repeated := levels{n.definition + 1, n.repetition + 1}
	switch t.Kind {
	case value.Opaque:
		return n, errors.New("a Go value cannot be written")
	case value.Struct:
		n.children, err = s.addGroup(path, e, t.Fields(), false, n.levels)
	case value.List:
		path, e = s.addRepeating(path, e, "list", new(format.ListType), deprecated.List)
		n.children, err = s.addGroup(path, e, []value.Field{{Name: "element", Type: t.Elem()}}, false, repeated)
	case value.Map:
		path, e = s.addRepeating(path, e, "key_value", new(format.MapType), deprecated.Map)
		entry := node{kind: value.Struct, levels: repeated, first: n.first}
		entry.children, err = s.addGroup(path, e, t.Fields(), true, repeated)
		entry.end = len(s.leaves)
		n.children = []node{entry}
	default:
		l := &leaf{kind: t.Kind, path: path, levels: n.levels}
		l.physical, l.width = storage(t)
		if e.Type = thrift.New(l.physical); l.physical == format.FixedLenByteArray {
			e.TypeLength = thrift.New(int32(l.width))
		}
		annotate(&e, t)
		s.leaves, s.elements = append(s.leaves, l), append(s.elements, e)
	}
	n.end = len(s.leaves)
	return n, err
}

// addRepeating appends a list or a map, and returns the repeated group that goes in it.
func (s *schema) addRepeating(path []string, e format.SchemaElement, inner string, logical format.LogicalTypeValue, legacy deprecated.ConvertedType) ([]string, format.SchemaElement) {
	e.NumChildren, e.LogicalType.Value, e.ConvertedType = thrift.New[int32](1), logical, thrift.New(legacy)
	s.elements = append(s.elements, e)
	return append(slices.Clip(path), inner), format.SchemaElement{Name: inner, RepetitionType: thrift.New(format.Repeated)}
}

func (s *schema) addGroup(path []string, e format.SchemaElement, fields []value.Field, keyed bool, at levels) (children []node, err error) {
	if len(fields) == 0 {
		return nil, errors.New("a struct with no fields cannot be written as Parquet")
	}
	e.NumChildren = thrift.New(int32(len(fields)))
	s.elements = append(s.elements, e)
	children = make([]node, len(fields))
	for i, f := range fields {
		if f.Name == "" { // in a tuple
			f.Name = fmt.Sprint("element", i+1)
		}
		if children[i], err = s.add(append(slices.Clip(path), f.Name), f.Type, !keyed || i > 0, at); err != nil {
			return nil, err
		}
	}
	return children, nil
}

func storage(t value.Type) (physical format.Type, width int) {
	switch t.Kind {
	case value.Boolean:
		return format.Boolean, 1
	case value.Unknown, value.TinyInt, value.SmallInt, value.Integer, value.UTinyInt, value.USmallInt, value.UInteger, value.Date:
		return format.Int32, 4
	case value.Float:
		return format.Float, 4
	case value.Double:
		return format.Double, 8
	case value.Interval:
		return format.FixedLenByteArray, 12
	}
	switch layout := t.Layout(); {
	case layout == value.Strings:
		return format.ByteArray, 0
	case layout == value.Wides && t.Kind != value.UBigInt:
		return format.FixedLenByteArray, 16
	case t.Kind == value.Decimal && t.Precision <= int32Digits:
		return format.Int32, 4
	}
	return format.Int64, 8
}

// annotate gives both the logical type and the legacy one, where each exists.
func annotate(e *format.SchemaElement, t value.Type) {
	set := func(logical format.LogicalTypeValue, legacy deprecated.ConvertedType) {
		e.LogicalType.Value, e.ConvertedType = logical, thrift.New(legacy)
	}
	micros := format.TimeUnit{Value: new(format.MicroSeconds)}
	switch t.Kind {
	case value.Unknown:
		e.LogicalType.Value = new(format.NullType)
	case value.TinyInt, value.SmallInt:
		set(&format.IntType{BitWidth: int8(t.Bits()), IsSigned: true}, deprecated.Int8+deprecated.ConvertedType(t.Kind-value.TinyInt))
	case value.UTinyInt, value.USmallInt, value.UInteger, value.UBigInt:
		set(&format.IntType{BitWidth: int8(t.Bits())}, deprecated.Uint8+deprecated.ConvertedType(t.Kind-value.UTinyInt))
	case value.Decimal:
		set(&format.DecimalType{Scale: int32(t.Scale), Precision: int32(t.Precision)}, deprecated.Decimal)
		e.Scale, e.Precision = thrift.New(int32(t.Scale)), thrift.New(int32(t.Precision))
	case value.Varchar:
		set(new(format.StringType), deprecated.UTF8)
	case value.JSON:
		set(new(format.JsonType), deprecated.Json)
	case value.UUID:
		e.LogicalType.Value = new(format.UUIDType)
	case value.Date:
		set(new(format.DateType), deprecated.Date)
	case value.Time:
		set(&format.TimeType{Unit: micros}, deprecated.TimeMicros)
	case value.Timestamp, value.TimestampS, value.TimestampTZ:
		set(&format.TimestampType{Unit: micros, IsAdjustedToUTC: t.Kind == value.TimestampTZ}, deprecated.TimestampMicros)
	case value.TimestampMS:
		set(&format.TimestampType{Unit: format.TimeUnit{Value: new(format.MilliSeconds)}}, deprecated.TimestampMillis)
	case value.TimestampNS:
		e.LogicalType.Value = &format.TimestampType{Unit: format.TimeUnit{Value: new(format.NanoSeconds)}}
	case value.Interval:
		e.ConvertedType = thrift.New(deprecated.Interval)
	}
}
