package text

import (
	"fmt"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/render"
	"github.com/rddc/rddc/runtime/table"
)

// Output is FORMAT text. It writes each value as it is, and a NULL as an empty line.
var Output table.OutputFormat = output{}

type output struct{}

func (output) Name() string { return "text" }

func (output) Encoding(fields []table.Field, options table.Options) (table.Encoding, error) {
	if len(fields) != 1 {
		return nil, fmt.Errorf("%w, but there are %d; join them with concat_ws, or write csv", errOneColumn, len(fields))
	}
	lines := func(text []byte, batch *column.Batch) ([]byte, error) {
		v := &batch.Columns[0]
		for row := range batch.Rows {
			if v.Nulls == nil || !v.Nulls[row] {
				text = v.AppendText(text, row, fields[0].Type)
			}
			text = append(text, '\n')
		}
		return text, nil
	}
	return render.Encoding(render.Syntax{Extension: ".txt", NewLines: func() render.Lines { return lines }}, options, "only ")
}
