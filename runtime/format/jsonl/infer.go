package jsonl

import (
	"context"
	"fmt"

	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

func (f format) Infer(ctx context.Context, files []table.File, options table.Options) ([]table.Field, error) {
	text, err := f.newTable(&table.Table{Options: options}, files)
	if err != nil {
		return nil, err
	}
	s := &surveyor{byName: make(map[string]*candidate), conventions: text.Files[0].Conventions}
	for i := range files {
		// Past the sample, a file's first line stands for a header: the file is
		// sampled only if that has a new key.
		limit, known := scan.SampleRows-s.rows, len(s.columns)
		if limit <= 0 {
			s.firstOnly = true
			if _, err := text.Sample(ctx, i, s, 1, func() {}); err != nil {
				return nil, err
			}
			if s.firstOnly = false; len(s.columns) > known {
				limit = scan.SampleRows
			}
		}
		if _, err := text.Sample(ctx, i, s, limit, func() {}); err != nil {
			return nil, err
		}
	}
	if len(s.columns) == 0 {
		return nil, fmt.Errorf("%s: the file has no keys, so the table's columns must be declared", files[0].Path)
	}
	fields := make([]table.Field, len(s.columns))
	for i, c := range s.columns {
		fields[i] = table.Field{Name: c.name, Type: c.shape.Type()}
	}
	return fields, nil
}

// maxColumns stops inference where the keys are evidently data.
const maxColumns = 10000

// A candidate is a key that inference has come across.
type candidate struct {
	name    string
	shape   shape
	lastRow int
}

// A surveyor is a scan.Splitter of no fields, which takes note of every value.
type surveyor struct {
	conventions cell.Conventions
	firstOnly   bool // Split is to stop after one row

	rows, objects int
	columns       []*candidate
	byName        map[string]*candidate // in lower case
}

func (*surveyor) Cells(int, *cell.Cells) {}
func (*surveyor) Start(int) int          { return 0 }
func (*surveyor) Release()               {}

func (s *surveyor) Split(_ int, lines []byte, _ bool) (rows, used int, fault *textfile.Fault) {
	text := lines[:len(lines)+textfile.Padding]
	for used = skipBlankLines(lines, 0); used < len(lines) && (rows == 0 || !s.firstOnly); rows++ {
		s.rows++
		if used, fault = s.object(text, used); fault != nil {
			return 0, 0, encodingFirst(lines, fault)
		}
		used = skipBlankLines(lines, used)
	}
	return rows, used, textfile.CheckUTF8(lines[:used])
}

func (s *surveyor) object(text []byte, start int) (int, *textfile.Fault) {
	for at, position := start, 0; ; position++ {
		name, from := skipMember(text, at, at == start)
		if name == nil && from >= 0 {
			from = skipToLineEnd(text, from)
		}
		if from < 0 {
			return 0, syntaxFault(text, start, ^from)
		}
		if name == nil {
			return from, nil
		}
		to, kind := jsontoken.SkipValue(text, from, 1)
		if to < 0 {
			return 0, syntaxFault(text, start, ^to)
		}
		c, fault := s.column(name, position, at)
		if fault != nil {
			return 0, fault
		}
		c.shape.add(text, jsontoken.Value{Start: from, End: to, Kind: kind}, &s.objects)
		at = to
	}
}

// column returns the candidate for a key that the current row has at a position, after so many others.
func (s *surveyor) column(quoted []byte, others, at int) (*candidate, *textfile.Fault) {
	name := jsontoken.Content(quoted)
	if others < len(s.columns) && s.columns[others].name == string(name) && s.columns[others].lastRow != s.rows {
		s.columns[others].lastRow = s.rows
		return s.columns[others], nil
	}
	lower := appendLower(nil, name)
	c := s.byName[string(lower)]
	switch {
	case c == nil && len(s.columns) == maxColumns:
		return nil, textfile.Faultf(at, "there are more than %d keys; declare the columns that are needed", maxColumns)
	case c == nil:
		c = &candidate{name: string(name), shape: shape{conventions: s.conventions}}
		s.columns, s.byName[string(lower)] = append(s.columns, c), c
	case c.lastRow == s.rows:
		return nil, textfile.Faultf(at, "the keys %q and %q would be one column, as names ignore case; declare the columns", c.name, name)
	}
	c.lastRow = s.rows
	return c, nil
}
