package job

import (
	"io"

	"github.com/rddc/rddc/runtime/internal/rowtext"
)

// PlanColumn is the one column of EXPLAIN, which has a row for each line.
const PlanColumn = "plan"

// PrintTexts prints rows that are already known, as a query's would be. A nil is a NULL.
func PrintTexts(to io.Writer, format Format, columns []string, rows [][]*string) error {
	return (&Output{to: to, format: format, columns: columns}).texts(rows)
}

func (out *Output) texts(rows [][]*string) error {
	header := rowtext.Header(styles[out.format], out.columns)
	lines := header.Fresh()
	for _, row := range rows {
		for _, text := range row {
			if text == nil {
				lines.Null()
			} else {
				lines.Varchar(*text)
			}
		}
		lines.End()
	}
	return out.print(header, func(yield func(*Line) bool) error { yield(lines); return nil })
}
