// Package record maps the fields of a struct to typed columns, and moves values
// between the two. It uses reflection once for a type, and offsets for each row.
package record

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A Column is a field of a struct, as a column.
type Column struct {
	table.Field
	GoName string

	// AnyScale marks a decimal with no declared type, which the format must choose.
	// If that leaves it a VARCHAR, each value is text with a scale of its own.
	AnyScale bool

	holder        holder
	offset, valid uintptr // in the struct; valid is for inNull alone
}

// A holder is how a field holds its value.
type holder uint8

const (
	inPlace holder = iota
	inNull
	byPointer
)

// Columns returns the columns of the struct T. The fields of an embedded struct count
// as T's own.
func Columns[T any]() ([]Column, error) {
	t := reflect.TypeFor[T]()
	if !isPlainStruct(t) {
		return nil, fmt.Errorf("a row must be a struct of columns, not %s", t)
	}
	columns, err := appendColumns(nil, t, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t, err)
	}
	if len(columns) == 0 {
		return nil, fmt.Errorf("%s has no exported fields to be columns", t)
	}
	owners := map[string]string{}
	for _, c := range columns {
		if owner, taken := owners[strings.ToLower(c.Name)]; taken {
			return nil, fmt.Errorf("%s: fields %s and %s are both the column %q", t, owner, c.GoName, c.Name)
		}
		owners[strings.ToLower(c.Name)] = c.GoName
	}
	return columns, nil
}

func appendColumns(columns []Column, t reflect.Type, offset uintptr) (_ []Column, err error) {
	for field := range t.Fields() {
		switch tag := field.Tag.Get("rdd"); {
		case tag == "-", !field.IsExported() && !field.Anonymous:
		case tag == "" && field.Anonymous && isPlainStruct(field.Type):
			if columns, err = appendColumns(columns, field.Type, offset+field.Offset); err != nil {
				return nil, err
			}
		default:
			c, err := newColumn(field, offset)
			if err != nil {
				return nil, fmt.Errorf("field %s: %w", field.Name, err)
			}
			columns = append(columns, c)
		}
	}
	return columns, nil
}

func newColumn(field reflect.StructField, offset uintptr) (Column, error) {
	name, option, _ := strings.Cut(field.Tag.Get("rdd"), ",")
	if json := field.Tag.Get("json"); name == "" && json != "-" {
		name, _, _ = strings.Cut(json, ",")
	}
	c := Column{GoName: field.Name, offset: offset + field.Offset}
	t := field.Type
	switch {
	case t.Kind() == reflect.Pointer:
		c.holder, t = byPointer, t.Elem()
	case isNull(t):
		c.holder, c.valid, t = inNull, c.offset+t.Field(1).Offset, t.Field(0).Type
	}
	c.Field = table.Field{Name: cmp.Or(name, field.Name), Type: value.Type{Kind: kindOf(t)}, NotNull: c.holder == inPlace}
	if c.Type.Kind == value.Unknown {
		return c, fmt.Errorf("%s cannot be a column; use bool, a signed integer, a float, string, time.Time, "+
			"rdd.Decimal, rdd.Interval, or rdd.Null or a pointer of one, or skip it with `rdd:\"-\"`", field.Type)
	}
	return c, c.setOption(strings.ReplaceAll(option, " ", ""))
}

func (c *Column) setOption(option string) error {
	switch kind := c.Type.Kind; {
	case option == "" && kind == value.Decimal:
		c.AnyScale, c.Type.Kind = true, value.Varchar
	case option == "":
	case option == "date" && kind == value.Timestamp:
		c.Type.Kind = value.Date
	case strings.HasPrefix(option, "decimal") && kind == value.Decimal:
		var precision, scale int
		_, err := fmt.Sscanf(option+"\n", "decimal(%d,%d)\n", &precision, &scale)
		if err != nil || scale < 0 || precision < max(scale, 1) || precision > value.MaxDigits {
			return errors.New("want decimal(p,s), with p from 1 to 38 and s from 0 to p")
		}
		c.Type = value.DecimalOf(precision, scale)
	default:
		return fmt.Errorf("the tag's option %q does not apply; time.Time takes date, and rdd.Decimal takes decimal(p,s)", option)
	}
	return nil
}

func kindOf(t reflect.Type) value.Kind {
	switch t.Kind() {
	case reflect.Bool:
		return value.Boolean
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Int:
		return [...]value.Kind{1: value.TinyInt, 2: value.SmallInt, 4: value.Integer, 8: value.BigInt}[t.Size()]
	case reflect.Float32:
		return value.Float
	case reflect.Float64:
		return value.Double
	case reflect.String:
		return value.Varchar
	case reflect.Struct:
		switch {
		case t.ConvertibleTo(reflect.TypeFor[time.Time]()):
			return value.Timestamp
		case t.ConvertibleTo(reflect.TypeFor[rdd.Decimal]()):
			return value.Decimal
		case t.ConvertibleTo(reflect.TypeFor[rdd.Interval]()):
			return value.Interval
		}
	}
	return value.Unknown
}

// isNull goes by shape, so that it also knows types that are defined as an rdd.Null.
func isNull(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 &&
		t.Field(0).Name == "V" && t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool
}

func isPlainStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && kindOf(t) == value.Unknown && !isNull(t)
}

// A lane is values at equal distances in memory, such as one field of a slice of structs.
type lane struct {
	first  unsafe.Pointer
	stride uintptr
}

// laneOf needs a slice that is not empty.
func laneOf[T any](s []T) lane { return lane{unsafe.Pointer(&s[0]), unsafe.Sizeof(s[0])} }

func (l lane) field(offset uintptr) lane { return lane{unsafe.Add(l.first, offset), l.stride} }

func at[V any](l lane, i int) *V { return (*V)(unsafe.Add(l.first, uintptr(i)*l.stride)) }
