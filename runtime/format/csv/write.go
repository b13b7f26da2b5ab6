package csv

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/render"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Output is FORMAT csv.
var Output table.OutputFormat = output{}

type output struct{}

func (output) Name() string { return "csv" }

func (output) Encoding(fields []table.Field, given table.Options) (table.Encoding, error) {
	own, rest := table.Options{}, maps.Clone(given)
	for _, option := range []string{"header", "delimiter", "delim", "sep", "quote", "escape", "null", "nullstr", "nullvalue"} {
		if text, ok := given[option]; ok {
			own[option] = text
			delete(rest, option)
		}
	}
	o, err := parseOptions(own)
	if err != nil {
		return nil, err
	}
	w := &writer{dialect: dialect{o.delimiters()[0], o.quote, o.escape}, null: o.null, fields: fields}
	if w.specials = []byte{w.delimiter, w.quote, '\n', '\r'}; len(fields) == 1 && w.quote != none {
		w.specials = append(w.specials, new(options).delimiters()...) // or a reader might find columns
	}
	for _, c := range w.specials {
		w.special[c] = true
	}
	if w.needsQuotes(w.null) {
		return nil, fmt.Errorf("null cannot be %q, which would need quotes", w.null)
	}
	// Numbers and times never need quotes, unless the dialect is made of their characters.
	w.careful = strings.Trim(w.null, `\NULAnul`) != "" || !strings.Contains(",\t;|\x01", string(w.delimiter)) || w.quote != '"' && w.quote != none

	syntax := render.Syntax{Extension: ".csv", NewLines: func() render.Lines { return new(*w).lines }}
	if o.header {
		if syntax.Header, err = w.header(); err != nil {
			return nil, err
		}
	}
	return render.Encoding(syntax, rest, "header, delimiter, quote, escape, null and ")
}

type writer struct {
	dialect
	null     string
	fields   []table.Field
	specials []byte // that need quotes
	special  [256]bool
	careful  bool   // any value may need them
	plain    []bool // for each column of the batch: no string needs them, unless it is empty
	scratch  []byte
	err      error
}

func (w *writer) header() (text []byte, err error) {
	var names []string
	for _, field := range w.fields {
		names = append(names, field.Name)
	}
	for _, name := range table.UniqueNames(names) {
		text = append(w.appendText(text, name), w.delimiter)
	}
	text[len(text)-1] = '\n'
	return text, w.err
}

func (w *writer) lines(text []byte, batch *column.Batch) ([]byte, error) {
	w.plain = w.plain[:0]
	for i := range batch.Columns {
		w.plain = append(w.plain, w.fields[i].Type.Kind == value.Varchar && w.null == "" && !w.anySpecial(batch.Columns[i].Strings.Data))
	}
	for row := range batch.Rows {
		for i := range batch.Columns {
			switch v, t := &batch.Columns[i], &w.fields[i].Type; {
			case v.Nulls != nil && v.Nulls[row]:
				text = append(text, w.null...)
			case w.plain[i] && v.Strings.Starts[row] < v.Strings.Ends[row]:
				text = append(text, v.Strings.At(row)...)
			case t.Kind == value.Varchar:
				text = w.appendText(text, v.Strings.At(row))
			case len(v.Ints) > 0 && !w.careful:
				text = value.AppendInt(text, v.Ints[row], *t)
			case len(v.Floats) > 0 && !w.careful:
				text = value.AppendFloat(text, v.Floats[row], t.Bits())
			default:
				w.scratch = v.AppendText(w.scratch[:0], row, *t)
				text = w.appendText(text, mem.Text(w.scratch))
			}
			text = append(text, w.delimiter)
		}
		text[len(text)-1] = '\n'
	}
	return text, w.err
}

// anySpecial is needsQuotes for long texts.
func (w *writer) anySpecial(text []byte) bool {
	return slices.ContainsFunc(w.specials, func(c byte) bool { return bytes.IndexByte(text, c) >= 0 })
}

func (w *writer) needsQuotes(s string) bool {
	for i := range len(s) {
		if w.special[s[i]] {
			return true
		}
	}
	return false
}

// appendText quotes a value that would otherwise read back as another, or as NULL.
func (w *writer) appendText(text []byte, s string) []byte {
	if s != w.null && s != "" && !w.needsQuotes(s) {
		return append(text, s...)
	}
	if w.quote == none {
		if w.err == nil && (s != "" || w.null == "") {
			w.err = fmt.Errorf("the value %.60q needs quotes, but the option quote is ''", s)
		}
		return text
	}
	text = append(text, w.quote)
	from := 0
	for i := range len(s) {
		if s[i] == w.quote || s[i] == w.escape {
			text, from = append(append(text, s[from:i]...), w.escape), i
		}
	}
	return append(append(text, s[from:]...), w.quote)
}
