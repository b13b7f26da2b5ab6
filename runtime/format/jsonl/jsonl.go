// Package jsonl reads and writes files that have one JSON object on each line.
//
// Every line is checked in full, but only the values that a query needs are
// converted. Lines tend to repeat the keys of the line before, so the reader
// predicts each key and compares it whole, in place of parsing and looking it up.
package jsonl

import (
	"context"
	"strings"

	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

// Format is USING json.
var Format table.Format = format{scan.DefaultSizes}

type format struct{ sizes scan.Sizes }

func (format) Name() string { return "json" }

// ReadsParts implements table.PartFormat.
func (format) ReadsParts() {}

func (format) Check(option, value string) error { return scan.CheckOption(option, value, "") }

func (f format) Open(ctx context.Context, t *table.Table, files []table.File, each table.ForEach) (table.Source, error) {
	text, err := f.newTable(t, files)
	if err != nil {
		return nil, err
	}
	return text.Open(ctx, each)
}

func (f format) newTable(t *table.Table, files []table.File) (*scan.Table, error) {
	text, err := scan.NewTable(t, files, f.sizes)
	if err != nil {
		return nil, err
	}
	for i := range text.Files {
		text.Files[i].Conventions.JSON = true
	}
	text.Syntax = newSyntax(t)
	return text, nil
}

// A syntax maps keys to the fields of one table.
type syntax struct {
	table         *table.Table
	exact, folded map[string]int
}

func newSyntax(t *table.Table) *syntax {
	s := &syntax{table: t, exact: make(map[string]int), folded: make(map[string]int)}
	for i, field := range t.Fields {
		s.exact[field.Name], s.folded[strings.ToLower(field.Name)] = i, i
	}
	return s
}

// Boundary takes any line, because JSON escapes the line ends in its strings.
func (*syntax) Boundary(int, []byte, bool) (int, bool) { return 0, true }

func (*syntax) RecordLength(_ int, lines []byte) int { return textfile.LineLength(lines) }
