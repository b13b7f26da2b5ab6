// Package jsonvalue converts between JSON and SQL's values, as DuckDB does.
package jsonvalue

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// A Decoder reads JSON as values of given types. It is not safe for concurrent use.
type Decoder struct {
	Lenient      bool // what does not fit its type is NULL, and not an error
	NoOtherKeys  bool // an object that has a key which its struct lacks does not fit
	NoMissingKey bool // nor does one that lacks a key
	AnyCase      bool // keys match fields without regard to case

	// Scalar, if set, adds a string's content, a number, true or false as a type that is
	// neither nested, JSON nor VARCHAR. Otherwise CAST's rules do.
	Scalar func(b *value.Builder, text string, t value.Type) error

	fields  []jsontoken.Value // of all the structs that are being read
	scratch []byte
}

// A Misfit is the error for JSON that is not of its type.
type Misfit struct{ Reason string }

func (m *Misfit) Error() string { return m.Reason }

// Decode adds to b a value of a padded text that has been checked. An error is a
// *Misfit, and leaves b as it was.
func (d *Decoder) Decode(b *value.Builder, text []byte, v jsontoken.Value, t value.Type) error {
	mark := b.Mark()
	err := d.decode(b, text, v, t)
	if err == nil {
		return nil
	}
	if b.Undo(mark); d.Lenient {
		b.Null()
		return nil
	}
	if _, ok := errors.AsType[*Misfit](err); !ok {
		const most = 100
		err = &Misfit{fmt.Sprintf("%.*s is not of the type %s", most, text[v.Start:v.End], t)}
	}
	return err
}

func (d *Decoder) decode(b *value.Builder, text []byte, v jsontoken.Value, t value.Type) error {
	source, opener := text[v.Start:v.End], text[v.Start]
	isString := v.Kind == jsontoken.Quoted || v.Kind == jsontoken.Escaped
	switch {
	case v.Kind == jsontoken.Missing, v.Kind == jsontoken.Null:
		b.Null()
	case t.Kind == value.JSON, t.Kind == value.Varchar && !isString:
		d.scratch = AppendCompact(d.scratch[:0], text, v)
		b.Text(mem.Text(d.scratch))
	case opener == '[' && (t.Kind == value.List || t.IsTuple()):
		return d.array(b, text, v.Start, t)
	case opener == '{' && t.Kind == value.Struct:
		return d.object(b, text, v.Start, t)
	case d.Lenient && t.Kind == value.Struct: // it has none of the keys
		b.Open()
		for range t.Fields() {
			b.Null()
		}
		b.Close()
	case opener == '{' && t.Kind == value.Map:
		return d.entries(b, text, v.Start, t)
	case t.IsNested() || v.Kind == jsontoken.Nested:
		return value.ErrSyntax
	case isString:
		return d.scalar(b, mem.Text(jsontoken.Content(source)), t)
	case d.Scalar != nil:
		return d.Scalar(b, mem.Text(source), t)
	default:
		return bare(b, mem.Text(source), t)
	}
	return nil
}

func (d *Decoder) scalar(b *value.Builder, text string, t value.Type) error {
	if d.Scalar != nil && t.Kind != value.Varchar {
		return d.Scalar(b, text, t)
	}
	return b.Parse(text, t)
}

// bare adds a number, true or false, as a cast from the type that it has in JSON.
func bare(b *value.Builder, text string, t value.Type) error {
	whole := t.IsInteger() || t.IsUnsigned()
	switch {
	case !whole && !t.IsNumeric() && t.Kind != value.Boolean:
		return value.ErrSyntax
	case text == "true":
		text = "1"
	case text == "false":
		text = "0"
	case t.Kind == value.Boolean:
		f, _ := strconv.ParseFloat(text, 64)
		text = strconv.FormatBool(f != 0)
	case whole && hasFraction(text):
		f, _ := strconv.ParseFloat(text, 64)
		text = strconv.FormatFloat(math.RoundToEven(f), 'f', 0, 64)
	}
	return b.Parse(text, t)
}

func (d *Decoder) array(b *value.Builder, text []byte, at int, t value.Type) error {
	b.Open()
	count := 0
	for _, v := range jsontoken.Members(text, at) {
		if t.Kind == value.Struct && count == len(t.Fields()) {
			return value.ErrSyntax
		}
		if err := d.Decode(b, text, v, t.ItemType(count)); err != nil {
			return err
		}
		count++
	}
	if count < len(t.Fields()) {
		return value.ErrSyntax
	}
	b.Close()
	return nil
}

func (d *Decoder) object(b *value.Builder, text []byte, at int, t value.Type) error {
	fields, base, next := t.Fields(), len(d.fields), 0
	d.fields = append(d.fields, make([]jsontoken.Value, len(fields))...)
	defer func() { d.fields = d.fields[:base] }()
	for key, v := range jsontoken.Members(text, at) {
		i := d.fieldFor(mem.Text(jsontoken.Content(key)), t, next)
		switch {
		case i < 0 && d.NoOtherKeys:
			return &Misfit{fmt.Sprintf("%s has no field for the key %.100s", t, key)}
		case i < 0:
		case d.fields[base+i].Kind == jsontoken.Missing:
			d.fields[base+i], next = v, i+1
		case !d.Lenient:
			return &Misfit{fmt.Sprintf("the field %q has a second value, under the key %.100s", fields[i].Name, key)}
		}
	}
	b.Open()
	for i, f := range fields {
		if d.NoMissingKey && d.fields[base+i].Kind == jsontoken.Missing {
			return &Misfit{fmt.Sprintf("an object lacks the key %q", f.Name)}
		}
		if err := d.Decode(b, text, d.fields[base+i], f.Type); err != nil {
			return err
		}
	}
	b.Close()
	return nil
}

// fieldFor looks first at the likely field, because keys mostly come in order.
func (d *Decoder) fieldFor(name string, t value.Type, likely int) int {
	switch fields := t.Fields(); {
	case likely < len(fields) && fields[likely].Name == name:
		return likely
	case d.AnyCase:
		return t.FieldNamed(name)
	default:
		return slices.IndexFunc(fields, func(f value.Field) bool { return f.Name == name })
	}
}

func (d *Decoder) entries(b *value.Builder, text []byte, at int, t value.Type) error {
	b.Open()
	for key, v := range jsontoken.Members(text, at) {
		b.Open()
		if err := d.scalar(b, mem.Text(jsontoken.Content(key)), t.Fields()[0].Type); err != nil {
			return err
		}
		if err := d.Decode(b, text, v, t.Fields()[1].Type); err != nil {
			return err
		}
		b.Close()
	}
	if !b.Close().HasProperKeys() {
		return &Misfit{"an object that has a key twice is not a MAP"}
	}
	return nil
}
