package csv

import (
	"context"
	"fmt"

	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A candidate is a column that inference has come across.
type candidate struct {
	name  string
	guess *cell.Guess
	real  bool // it has a name in some header, or a value: it is not a trailing separator's
}

func (f format) Infer(ctx context.Context, files []table.File, given table.Options) ([]table.Field, error) {
	text, s, err := f.newTable(&table.Table{Options: given}, files)
	if err != nil {
		return nil, err
	}
	var columns []*candidate
	byName := make(map[string]*candidate)
	sampled := 0
	for i := range files {
		l, err := readLayout(&text.Files[i], s.options, nil)
		if err != nil {
			return nil, err
		}
		s.layouts[i] = l
		limit := scan.SampleRows - sampled
		own := make([]*candidate, len(l.names))
		for position, name := range l.names {
			c := byName[foldName(name)]
			if c == nil {
				c = &candidate{name: name, guess: cell.GuessType(text.Files[i].Conventions)}
				columns, byName[foldName(name)], limit = append(columns, c), c, scan.SampleRows
			}
			own[position], c.real = c, c.real || position < l.named
		}
		rows, err := s.sample(ctx, text, i, own, limit)
		if err != nil {
			return nil, err
		}
		sampled += rows
	}
	var fields []table.Field
	for _, c := range columns {
		if c.real {
			fields = append(fields, table.Field{Name: c.name, Type: c.guess.Type()})
		}
	}
	if len(fields) == 0 {
		return nil, fmt.Errorf("%s: the file is empty, so the table's columns must be declared", files[0].Path)
	}
	return fields, nil
}

// sample shows a file's first rows to its columns.
func (s *syntax) sample(ctx context.Context, text *scan.Table, file int, columns []*candidate, limit int) (int, error) {
	l := s.layouts[file]
	s.fields = s.fields[:0]
	for position := range columns {
		// Any type but VARCHAR has its blank cells read as NULL.
		s.fields = append(s.fields, table.Field{Type: value.Type{Kind: value.Unknown}})
		l.positions = append(l.positions, position)
	}
	splitter := s.NewSplitter(l.positions)
	var cells cell.Cells
	return text.Sample(ctx, file, splitter, limit, func() {
		for position, c := range columns {
			splitter.Cells(position, &cells)
			c.guess.AddCells(&cells)
			c.real = c.real || c.guess.SawValues()
		}
	})
}
