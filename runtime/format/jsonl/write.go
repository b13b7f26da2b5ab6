package jsonl

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/render"
	"github.com/rddc/rddc/runtime/internal/rowtext"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Output is FORMAT json. Its lines are those that a job prints.
var Output table.OutputFormat = output{}

type output struct{}

func (output) Name() string { return "json" }

func (output) Encoding(fields []table.Field, options table.Options) (table.Encoding, error) {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	newLines := func() render.Lines {
		line := rowtext.Header(rowtext.JSONL, names)
		return func(text []byte, batch *column.Batch) ([]byte, error) {
			line.Text = text
			for row := range batch.Rows {
				for i := range batch.Columns {
					add(line, &batch.Columns[i], row, &fields[i].Type)
				}
				line.End()
			}
			return line.Text, nil
		}
	}
	return render.Encoding(render.Syntax{Extension: ".jsonl", NewLines: newLines}, options, "only ")
}

func add(line *rowtext.Line, v *column.Vector, row int, t *value.Type) {
	switch {
	case v.Nulls != nil && v.Nulls[row]:
		line.Null()
	case len(v.Ints) > 0:
		line.OfInt(v.Ints[row], *t)
	case t.Kind == value.Varchar:
		line.Varchar(v.Strings.At(row))
	case len(v.Floats) > 0:
		line.Float(v.Floats[row], t.Bits())
	case len(v.Wides) > 0:
		line.OfWide(v.Wides[row], *t)
	default:
		line.OfString(v.Strings.At(row), *t)
	}
}
