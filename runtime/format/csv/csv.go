// Package csv reads and writes files of delimited text.
//
// The work on each run of lines has two steps. The first makes an index of the
// separators that are outside quotes, 64 bytes at a time. The second goes down
// one column of that index at a time, for the columns that a query needs.
package csv

import (
	"context"
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/table"
)

// Format is USING csv.
var Format table.Format = format{scan.DefaultSizes}

type format struct{ sizes scan.Sizes }

func (format) Name() string { return "csv" }

func (format) Check(option, value string) error { return new(options).set(option, value) }

func (f format) Open(ctx context.Context, t *table.Table, files []table.File, each table.ForEach) (table.Source, error) {
	text, s, err := f.newTable(t, files)
	if err != nil {
		return nil, err
	}
	if _, given := t.Options["keep_empty_rows"]; !given {
		required := slices.ContainsFunc(t.Fields, func(f table.Field) bool { return f.NotNull && f.Unsupported == "" })
		s.options.keepEmptyRows, s.countsEmptyRows = !t.Inferred && !required, t.Inferred || !required
	}
	err = each(len(files), func(i int) (err error) {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.layouts[i], err = readLayout(&text.Files[i], s.options, t)
		return err
	})
	if err != nil {
		return nil, err
	}
	if t.Inferred && !t.Partial {
		if err := s.checkAllFound(t.Location); err != nil {
			return nil, err
		}
	}
	return text.Open(ctx, each)
}

// newTable returns a table that lacks its files' layouts.
func (f format) newTable(t *table.Table, files []table.File) (*scan.Table, *syntax, error) {
	o, err := parseOptions(t.Options)
	if err != nil {
		return nil, nil, err
	}
	text, err := scan.NewTable(t, files, f.sizes)
	if err != nil {
		return nil, nil, err
	}
	s := &syntax{options: o, fields: t.Fields, layouts: make([]*layout, len(files))}
	if text.Syntax = s; !o.parallel {
		text.Sizes.Partition = 0
	}
	return text, s, nil
}

// A syntax is how the files of one table are written.
type syntax struct {
	options *options
	fields  []table.Field
	layouts []*layout // one for each file

	countsEmptyRows bool // nothing says whether they are rows of NULLs
}

// checkAllFound refuses an inferred field that no file has any longer. One that
// only some files lack is NULL in those.
func (s *syntax) checkAllFound(location string) error {
	if !slices.ContainsFunc(s.layouts, func(l *layout) bool { return len(l.names) > 0 }) {
		return nil
	}
	for i, field := range s.fields {
		if field.Unsupported == "" && !slices.ContainsFunc(s.layouts, func(l *layout) bool { return l.positions[i] != absent }) {
			return fmt.Errorf("%s: no file has the column %q, which was there when the columns were inferred", location, field.Name)
		}
	}
	return nil
}
