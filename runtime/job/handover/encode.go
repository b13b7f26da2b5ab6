package handover

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/internal/shape"
	"github.com/rddc/rddc/runtime/internal/wire"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Both ends are built from one source for one machine, so values go as rows do when they
// spill. Unlike JSON, that keeps NaN and strings that are not text.

func rowAt(pointer any) wire.Rows {
	v := reflect.ValueOf(pointer)
	return wire.Rows{Shape: shape.Of(v.Type().Elem()), At: v.UnsafePointer(), Len: 1}
}

// Encode returns what a pointer points to, which must hold no function or interface.
func Encode(pointer any) []byte {
	text := wire.Append(nil, rowAt(pointer), new(wire.Originals))
	return binary.LittleEndian.AppendUint64(text, xxh3.Hash(text))
}

// Decode undoes Encode into a zero value of the same type.
func Decode(text []byte, pointer any) error {
	end := len(text) - 8
	if end < 0 || binary.LittleEndian.Uint64(text[end:]) != xxh3.Hash(text[:end]) {
		return errors.New("the message is incomplete")
	}
	wire.Decode(rowAt(pointer), text[:end], new(wire.Originals))
	return nil
}

// Pack returns the encoding of a struct that has the values as its fields.
func Pack(values []any) []byte {
	fields := make([]reflect.StructField, len(values))
	for i, v := range values {
		fields[i] = reflect.StructField{Name: "V" + strconv.Itoa(i), Type: reflect.TypeOf(v)}
	}
	packed := reflect.New(reflect.StructOf(fields))
	for i, v := range values {
		packed.Elem().Field(i).Set(reflect.ValueOf(v))
	}
	return Encode(packed.Interface())
}

// Unpack fills a struct with the literals that this process was handed.
func Unpack(pointer any) {
	if err := Decode(Received().Literals, pointer); err != nil {
		panic(err) // they were part of a message that was whole
	}
}

// A Table is all of a table that is data and not code.
type Table struct {
	plain  table.Table
	format string
	nested map[int]string // by field; such a type is known by an address
}

// TableOf returns t as a literal.
func TableOf(t table.Table) Table {
	handed := Table{nested: map[int]string{}}
	if t.Format != nil {
		handed.format = t.Format.Name()
	}
	t.Format, t.Query, t.First, t.Fields = nil, nil, nil, slices.Clone(t.Fields)
	for i, field := range t.Fields {
		if field.Type.IsNested() {
			handed.nested[i], t.Fields[i].Type = field.Type.String(), value.Type{}
		}
	}
	handed.plain = t
	return handed
}

// Link returns the table with its code. The format may be nil if the job reads no file of it.
func (h *Table) Link(format table.Format, first *table.Table, query table.Query) *table.Table {
	t := &h.plain
	if t.Format, t.First, t.Query = format, first, query; format == nil && h.format != "" {
		t.Format = unlinked{name: h.format}
	}
	for i, spelling := range h.nested {
		t.Fields[i].Type = value.MustType(spelling)
	}
	return t
}

// An unlinked format has only its name, by which a table is found in the cache.
type unlinked struct {
	table.Format
	name string
}

func (u unlinked) Name() string { return u.name }
