package parquet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Infer gives the columns in the order in which they first appear, each with a type that
// holds its values in all the files.
func (fileFormat) Infer(ctx context.Context, files []table.File, options table.Options) ([]table.Field, error) {
	in := inference{union: isUnion(options)}
	for _, file := range files {
		f, err := readFooter(ctx, file)
		if err == nil {
			err = in.add(f)
		}
		if err != nil {
			return nil, err
		}
	}
	fields := make([]table.Field, len(in.columns))
	for i, c := range in.columns {
		if fields[i] = c.Field; c.Unsupported == "" && c.Type.Kind == value.Unknown {
			fields[i].Type.Kind = value.Integer // as for any column of nothing but NULLs
		}
	}
	return fields, nil
}

type inference struct {
	union   bool
	first   string // the path of the first file
	columns []inferred
}

type inferred struct {
	table.Field
	typedBy string // the file that gave it its type
}

func (in *inference) add(f *footer) error {
	path, isFirst := f.file.Path, in.first == ""
	if isFirst {
		in.first = path
	}
	matched := make([]bool, len(f.schema.columns))
	for i := range in.columns {
		known := &in.columns[i]
		c, err := f.schema.find(known.Name)
		switch {
		case err == nil:
			matched[c.position] = true
			err = in.widen(known, c, path)
		case errors.Is(err, errNoColumn) && in.union:
			known.NotNull, err = false, nil
		case errors.Is(err, errNoColumn):
			err = lacks(known.Name, in.first)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	for i := range f.schema.columns {
		switch c := &f.schema.columns[i]; {
		case f.schema.exact[c.name] == ambiguous:
			return fmt.Errorf("%s: more than one column %q", path, c.name)
		case matched[i]:
		case !isFirst && !in.union:
			return fmt.Errorf("%s: %w", in.first, lacks(c.name, path))
		default:
			field := table.Field{Name: c.name, Type: c.typ, NotNull: isFirst && !c.optional, Unsupported: c.unsupported}
			in.columns = append(in.columns, inferred{field, path})
		}
	}
	return nil
}

func lacks(name, other string) error {
	return fmt.Errorf("no column %q, which %s has; declare the columns to read, or %s", name, other, unionHint)
}

func (in *inference) widen(known *inferred, c *fileColumn, path string) error {
	known.NotNull = known.NotNull && !c.optional
	if c.unsupported != "" && known.Unsupported == "" {
		known.Type, known.Unsupported = value.Type{}, c.unsupported
	}
	if known.Unsupported != "" {
		return nil
	}
	wider, ok := commonType(known.Type, c.typ, in.union)
	if !ok {
		err := fmt.Errorf("column %q is %s, but %s in %s", c.name, c.typ, known.Type, known.typedBy)
		if _, ok := commonType(known.Type, c.typ, true); ok {
			err = fmt.Errorf("%w; %s", err, unionHint)
		}
		return err
	}
	if wider != known.Type {
		known.Type, known.typedBy = wider, path
	}
	return nil
}

// commonType returns the narrowest type that holds the values of both a and b. With
// union, a struct gets the fields of both.
func commonType(a, b value.Type, union bool) (value.Type, bool) {
	for _, t := range [...]value.Type{a, b, {Kind: value.SmallInt}, {Kind: value.Integer}, {Kind: value.BigInt}, {Kind: value.Double}} {
		if widens(a, t) && widens(b, t) {
			return t, true
		}
	}
	switch {
	case isExact(a) && isExact(b):
		scale := int(max(a.Scale, b.Scale))
		precision := max(wholeDigits(a), wholeDigits(b)) + scale
		return value.DecimalOf(precision, scale), precision <= value.MaxDigits
	case a.Kind != b.Kind || !a.IsNested():
		return value.Type{}, false
	case a.Kind == value.Struct:
		return commonStruct(a, b, union)
	}
	element, ok := commonType(a.Elem(), b.Elem(), union)
	if ok && a.Kind == value.Map {
		return value.MapOf(element.ItemType(0), element.ItemType(1)), true
	}
	return value.ListOf(element), ok
}

func commonStruct(a, b value.Type, union bool) (value.Type, bool) {
	fields := slices.Clone(a.Fields())
	for _, f := range b.Fields() {
		i := a.FieldNamed(f.Name)
		if i < 0 {
			fields = append(fields, f)
			continue
		}
		var ok bool
		if fields[i].Type, ok = commonType(fields[i].Type, f.Type, union); !ok {
			return value.Type{}, false
		}
	}
	return value.StructOf(fields...), union || len(fields) == min(len(a.Fields()), len(b.Fields()))
}

// wholeDigits returns how many digits an exact type has before the point.
func wholeDigits(t value.Type) int {
	switch {
	case t.IsInteger():
		return [...]int{3, 5, 10, 19}[t.Kind-value.TinyInt]
	case t.IsUnsigned():
		return [...]int{3, 5, 10, 20}[t.Kind-value.UTinyInt]
	}
	return int(t.Precision - t.Scale)
}
