// Package texttest lets the tests of the text formats write files and read them
// back as rows that are easy to compare.
package texttest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Null is how a NULL appears in a row.
const Null = "∅"

// Write makes a file in dir.
func Write(t require.TestingT, dir, name, content string) table.File {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return table.File{Path: path, Size: int64(len(content))}
}

// Fields parses a list such as "id BIGINT!, note VARCHAR", where ! is NOT NULL
// and DECIMAL has 12 digits, 2 of them after the point. In a type, _ is a space.
func Fields(list string) []table.Field {
	var fields []table.Field
	for item := range strings.SplitSeq(list, ", ") {
		space := strings.LastIndexByte(item, ' ')
		if space < 0 {
			continue
		}
		name, notNull := strings.CutSuffix(item[space+1:], "!")
		t := value.DecimalOf(12, 2)
		if name != "DECIMAL" {
			t = value.MustType(strings.ReplaceAll(name, "_", " "))
		}
		fields = append(fields, table.Field{Name: item[:space], Type: t, NotNull: notNull})
	}
	return fields
}

// Open opens a table, and first infers its fields if it has none.
func Open(t *table.Table, files ...table.File) (source table.Source, err error) {
	if t.Fields == nil {
		if t.Fields, err = t.Format.Infer(context.Background(), files, t.Options); err != nil {
			return nil, err
		}
		t.Inferred = true
	}
	return t.Format.Open(context.Background(), t, files, table.InTurn)
}

// Scan visits each batch of a source.
func Scan(source table.Source, fields []int, visit func(*column.Batch)) error {
	for p := range source.Partitions() {
		r, err := source.Read(p, fields)
		if err != nil {
			return err
		}
		batch, err := r.Next()
		for ; batch != nil; batch, err = r.Next() {
			visit(batch)
		}
		if err := errors.Join(err, r.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Rows opens a table and returns each row's values, joined by "|".
func Rows(t *table.Table, files ...table.File) (rows []string, err error) {
	source, err := Open(t, files...)
	if err != nil {
		return nil, err
	}
	all := make([]int, len(t.Fields))
	for i := range all {
		all[i] = i
	}
	err = Scan(source, all, func(b *column.Batch) {
		for row := range b.Rows {
			values := make([]string, len(all))
			for i := range values {
				values[i] = Text(&b.Columns[i], t.Fields[i].Type, row)
			}
			rows = append(rows, strings.Join(values, "|"))
		}
		for _, v := range b.Columns {
			if !slices.IsSorted(v.Strings.Starts) {
				panic("the starts of strings do not ascend")
			}
		}
	})
	return rows, err
}

// Text returns a value as SQL prints it, but a narrow decimal unscaled.
func Text(v *column.Vector, t value.Type, row int) string {
	switch {
	case v.Nulls != nil && v.Nulls[row]:
		return Null
	case t.Kind == value.Varchar:
		return strings.Clone(v.Strings.At(row))
	case t.Kind > value.Opaque:
		return string(v.AppendText(nil, row, t))
	case t.IsFloat():
		return strconv.FormatFloat(v.Floats[row], 'g', -1, 64)
	case t.Kind == value.Date:
		return value.Days(v.Ints[row]).Time().Format("2006-01-02")
	case t.Kind == value.Timestamp:
		return value.Micros(v.Ints[row]).Time().Format("2006-01-02 15:04:05.999999")
	}
	return strconv.FormatInt(v.Ints[row], 10)
}

// A Case is the text of a file and what reading it gives.
type Case struct {
	Name, Text string
	Fields     string // for [Fields]; empty to infer them
	Options    table.Options

	Inferred string   // the fields that should be inferred, if that matters
	Rows     []string // as [Rows] gives them
	Error    string   // part of the message, in which the file is "t"
}

// Check reads the case's text in each of the formats.
func (c Case) Check(t *testing.T, formats ...table.Format) {
	t.Run(c.Name, func(t *testing.T) {
		file := Write(t, t.TempDir(), "t", c.Text)
		for _, format := range formats {
			tab := &table.Table{Format: format, Fields: Fields(c.Fields), Options: c.Options}
			rows, err := Rows(tab, file)
			if c.Error != "" {
				require.ErrorContains(t, err, c.Error, "%v", format)
				continue
			}
			require.NoError(t, err, "%v", format)
			require.Equal(t, c.Rows, rows, "%v", format)
			if c.Inferred != "" {
				require.Equal(t, Fields(c.Inferred), tab.Fields)
			}
		}
	})
}
