// Package parquet reads Parquet files into column batches, a page at a time.
//
// Dictionary pages stay dictionaries, and plain pages are used where they lie
// whenever their bytes already have the column's layout. Nothing in a file is
// trusted: each size is checked against the bytes at hand before it is used.
package parquet

import (
	"context"
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Format reads Parquet files.
var Format table.Format = fileFormat{}

type fileFormat struct{}

func (fileFormat) Name() string { return "parquet" }

func (fileFormat) Check(option, _ string) error {
	return fmt.Errorf("unknown option %q: parquet has no options", option)
}

// Infer gives the columns of the first file, each with a type that holds its
// values in all the files.
func (fileFormat) Infer(ctx context.Context, files []table.File, _ table.Options) ([]table.Field, error) {
	var (
		fields  []table.Field
		typedBy []string // the file that gave each field its type
		first   *footer
	)
	for _, file := range files {
		f, err := readFooter(ctx, file)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first = f
			for _, c := range f.schema.columns {
				fields = append(fields, table.Field{Name: c.name, NotNull: true})
				typedBy = append(typedBy, file.Path)
			}
		}
		if err := checkSameColumns(first, f); err != nil {
			return nil, err
		}
		for i := range fields {
			field := &fields[i]
			c, err := f.schema.find(field.Name)
			if err != nil {
				return nil, fmt.Errorf("%s: %w, which %s has; declare the columns to read", file.Path, err, first.file.Path)
			}
			field.NotNull = field.NotNull && !c.optional
			if field.Unsupported != "" {
				continue
			}
			if c.unsupported != "" {
				field.Type, field.Unsupported = value.Type{}, c.unsupported
				continue
			}
			wider, ok := commonType(field.Type, c.typ)
			if !ok {
				return nil, fmt.Errorf("%s: column %q is %s, but %s in %s", file.Path, c.name, c.typ, field.Type, typedBy[i])
			}
			if wider != field.Type {
				field.Type, typedBy[i] = wider, file.Path
			}
		}
	}
	for i, field := range fields {
		if field.Unsupported == "" && field.Type.Kind == value.Unknown {
			fields[i].Type.Kind = value.Integer // as for any column of nothing but NULLs
		}
	}
	return fields, nil
}

// checkSameColumns refuses a column of f that inference would leave out because
// the first file lacks it.
func checkSameColumns(first, f *footer) error {
	matched := make([]bool, len(first.schema.columns))
	for _, c := range f.schema.columns {
		if _, err := f.schema.find(c.name); err != nil {
			return fmt.Errorf("%s: %w", f.file.Path, err)
		}
		twin, err := first.schema.find(c.name)
		if err != nil || matched[twin.position] {
			return fmt.Errorf("%s: no column %q, which %s has; declare the columns to read", first.file.Path, c.name, f.file.Path)
		}
		matched[twin.position] = true
	}
	return nil
}

func (fileFormat) Open(ctx context.Context, t *table.Table, files []table.File, each table.ForEach) (table.Source, error) {
	partitions := make([][]partition, len(files))
	err := each(len(files), func(i int) error {
		f, err := readFooter(ctx, files[i])
		if err != nil {
			return err
		}
		conversions, err := bind(t.Fields, f.schema)
		if err != nil {
			return fmt.Errorf("%s: %w", files[i].Path, err)
		}
		partitions[i] = split(f, conversions)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return source(slices.Concat(partitions...)), nil
}

// bind finds each field's column in a file, and how to read it as the field's type.
func bind(fields []table.Field, s *schema) ([]conversion, error) {
	conversions := make([]conversion, len(fields))
	for i, field := range fields {
		conversions[i].field = field
		if field.Unsupported != "" {
			continue
		}
		c, err := s.find(field.Name)
		if err != nil {
			return nil, fmt.Errorf("%w, which the table has as %s", err, field.Type)
		}
		if !c.readsAs(field.Type) {
			return nil, fmt.Errorf("column %q is %s, which cannot be read as %s", c.name, c.typeName(), field.Type)
		}
		conversions[i] = newConversion(c, field)
	}
	return conversions, nil
}
