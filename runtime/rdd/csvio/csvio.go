// Package csvio reads and writes datasets of structs as CSV.
//
// A struct's exported fields are its columns. One is named by its rdd tag, or else by
// its json tag, or else by its own name; reading ignores case and underscores.
//
//	type Visit struct {
//		IP      string
//		Day     time.Time             `rdd:",date"`
//		Revenue rdd.Null[rdd.Decimal] `rdd:"ad_revenue,decimal(12,2)"`
//		Seen    bool                  `rdd:"-"`
//	}
package csvio

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/internal/rowtext"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
	"github.com/rddc/rddc/runtime/rdd/internal/record"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// An Option says how files are written.
type Option struct{ name, value string }

// With returns one of the OPTIONS of a SQL table in CSV, such as With("delimiter", ";").
func With(name, value string) Option { return Option{strings.ToLower(name), value} }

// Read returns the rows of a file, a folder or a glob. It parses only T's columns.
func Read[T any](c *rdd.Ctx, location string, options ...Option) rdd.Dataset[T] {
	// Guessing at empty rows and titles could drop rows that Save wrote.
	given := table.Options{"keep_empty_rows": "true", "skip": "0"}
	for _, option := range options {
		given[option.name] = option.value
	}
	return files.Read[T](c, files.Input{Format: csv.Format, Location: location, Options: given})
}

// Save writes the rows under a header, as a job prints them. It makes one file if the
// path ends in .csv, and otherwise a folder with a file for each partition. The output
// replaces an earlier one, and appears whole or not at all.
func Save[T any](d rdd.Dataset[T], path string) error {
	columns, err := record.Columns[T]()
	if err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	var names []string
	for _, c := range columns {
		names = append(names, c.Name)
	}
	header := rowtext.Header(rowtext.CSV, names)
	write := func(w io.Writer, batches iter.Seq[[]T]) error {
		if _, err := w.Write(header.Text); err != nil {
			return err
		}
		line := header.Fresh()
		return files.ByColumns(batches, columns, func(values []record.Values, rows int) error {
			line.Text = line.Text[:0]
			for row := range rows {
				for i := range values {
					add(line, columns[i].Type, &values[i], row)
				}
				line.End()
			}
			_, err := w.Write(line.Text)
			return err
		})
	}
	return files.Save(d, path, files.Encoding[T]{Extension: ".csv", Write: write, Join: files.Concatenate(len(header.Text))})
}

func add(line *rowtext.Line, t value.Type, v *record.Values, row int) {
	if v.Nulls[row] {
		line.Null()
		return
	}
	switch t.Kind {
	case value.Boolean:
		line.Boolean(v.Ints[row] != 0)
	case value.Float:
		line.Float(v.Floats[row], 32)
	case value.Double:
		line.Float(v.Floats[row], 64)
	case value.Decimal:
		if t.Layout() == value.Ints {
			line.Decimal(v.Ints[row], int(t.Scale))
		} else {
			line.WideDecimal(v.Wides[row], int(t.Scale))
		}
	case value.Varchar:
		line.Varchar(v.Strings[row])
	case value.Date:
		line.Date(value.Days(v.Ints[row]))
	case value.Timestamp:
		line.Timestamp(value.Micros(v.Ints[row]))
	case value.Interval:
		line.Interval(value.SpanFromBits(v.Wides[row]))
	default:
		line.Int(v.Ints[row])
	}
}
