package parquet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A binder finds each field's column in a file, and how to read it as the field's type.
type binder struct {
	union bool // what the file lacks is NULL
}

func (b binder) bind(fields []table.Field, s *schema) ([]conversion, error) {
	conversions := make([]conversion, len(fields))
	for i, field := range fields {
		conversions[i].field = field
		if field.Unsupported != "" {
			continue
		}
		c, err := s.find(field.Name)
		switch {
		case errors.Is(err, errNoColumn) && !field.NotNull && b.union:
			continue
		case errors.Is(err, errNoColumn) && !field.NotNull:
			return nil, fmt.Errorf("%w, which the table has as %s; %s", err, field.Type, unionHint)
		case err != nil:
			return nil, fmt.Errorf("%w, which the table has as %s", err, field.Type)
		}
		if conversions[i], err = b.convert(c, field, c.name); err != nil {
			return nil, err
		}
	}
	return conversions, nil
}

func (b binder) convert(from *fileColumn, field table.Field, path string) (conversion, error) {
	to := field.Type
	switch {
	case from.nesting == value.Unknown && from.readsAs(to):
		return newConversion(from, field), nil
	case from.nesting == value.Unknown || from.nesting != to.Kind:
		return conversion{}, fmt.Errorf("column %q is %s, which cannot be read as %s", path, from.typeName(), to)
	case to.Kind == value.Struct:
		return b.convertStruct(from, field, path)
	}
	element, err := b.convert(&from.children[0], table.Field{Type: to.Elem()}, path)
	if to.Kind == value.Map && err == nil {
		element.parts[0].field.NotNull = true
	}
	return conversion{from: from, field: field, parts: []conversion{element}}, err
}

// convertStruct leaves unread the fields that are not asked for.
func (b binder) convertStruct(from *fileColumn, field table.Field, path string) (conversion, error) {
	c, found := conversion{from: from, field: field}, false
	for i, f := range field.Type.Fields() {
		part := conversion{field: table.Field{Name: f.Name, Type: f.Type}}
		switch child := from.child(f.Name, i); {
		case child != nil:
			var err error
			if part, err = b.convert(child, part.field, path+"."+child.name); err != nil {
				return c, err
			}
			found = true
		case !b.union:
			return c, fmt.Errorf("column %q has no field %q; %s", path, f.Name, unionHint)
		}
		c.parts = append(c.parts, part)
	}
	if !found { // and so nothing would tell where the struct itself is NULL
		return c, fmt.Errorf("column %q has none of the fields of %s", path, field.Type)
	}
	return c, nil
}

// follow returns the conversion of a part of c's field, and the list that it lies in.
func (c *conversion) follow(part table.Part) (_ *conversion, list *fileColumn) {
	for _, step := range part.Path {
		if c.parts == nil { // the file lacks it, or gives it the type NULL
			return &conversion{field: part.Field}, nil
		}
		if step == table.Elements {
			list, step = c.from, 0
		}
		c = &c.parts[step]
	}
	return c, list
}

// child returns the field of a struct that has the name, in any case, or nil.
func (c *fileColumn) child(name string, likely int) *fileColumn {
	if likely >= len(c.children) || c.children[likely].name != name {
		likely = slices.IndexFunc(c.children, func(child fileColumn) bool { return strings.EqualFold(child.name, name) })
	}
	if likely < 0 {
		return nil
	}
	return &c.children[likely]
}
