// Package text reads and writes tables of one column, in which each line is a row.
package text

import (
	"bytes"
	"context"
	"errors"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/format/internal/scan"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Format is USING text.
var Format table.Format = format{scan.DefaultSizes}

type format struct{ sizes scan.Sizes }

func (format) Name() string { return "text" }

func (format) Check(option, value string) error { return scan.CheckOption(option, value, "") }

// Infer names the column as Spark does.
func (format) Infer(context.Context, []table.File, table.Options) ([]table.Field, error) {
	return []table.Field{{Name: "value", Type: value.Type{Kind: value.Varchar}, NotNull: true}}, nil
}

var errOneColumn = errors.New("text has one column, which is the whole line")

func (f format) Open(ctx context.Context, t *table.Table, files []table.File, each table.ForEach) (table.Source, error) {
	if len(t.Readable()) != 1 {
		return nil, errors.New("table " + t.Name + ": " + errOneColumn.Error())
	}
	text, err := scan.NewTable(t, files, f.sizes)
	if err != nil {
		return nil, err
	}
	err = each(len(files), func(i int) error { return passMark(&text.Files[i]) })
	if err != nil {
		return nil, err
	}
	text.Syntax = syntax{}
	return text.Open(ctx, each)
}

// passMark starts a file after its byte-order mark.
func passMark(f *scan.File) error {
	b, err := f.Read(0, textfile.ToEnd)
	if err != nil {
		return err
	}
	defer b.Close()
	if err := b.Fill(len(textfile.Mark)); err != nil {
		return err
	}
	if bytes.HasPrefix(b.Held(), []byte(textfile.Mark)) {
		f.Start = int64(len(textfile.Mark))
	}
	return nil
}

type syntax struct{}

func (syntax) Boundary(int, []byte, bool) (int, bool) { return 0, true }
func (syntax) RecordLength(_ int, lines []byte) int   { return textfile.LineLength(lines) }
func (syntax) NewSplitter([]int) scan.Splitter        { return new(splitter) }

type splitter struct{ lines column.Strings }

func (s *splitter) Split(_ int, lines []byte, _ bool) (rows, used int, fault *textfile.Fault) {
	s.lines = column.Strings{Data: lines, Starts: s.lines.Starts[:0], Ends: s.lines.Ends[:0]}
	onlyLF := bytes.IndexByte(lines, '\r') < 0
	for ; used < len(lines) && rows < column.MaxBatchRows; rows++ {
		var length int
		if onlyLF {
			length = bytes.IndexByte(lines[used:], '\n') + 1
		} else {
			length = textfile.LineLength(lines[used:])
		}
		end := used + length - 1
		if length > 1 && lines[end-1] == '\r' {
			end--
		}
		s.lines.Starts, s.lines.Ends, used = append(s.lines.Starts, uint32(used)), append(s.lines.Ends, uint32(end)), used+length
	}
	return rows, used, textfile.CheckUTF8(lines[:used])
}

func (s *splitter) Cells(_ int, c *cell.Cells) {
	c.Reset(s.lines.Data, s.lines.Len())
	copy(c.Starts, s.lines.Starts)
	copy(c.Ends, s.lines.Ends)
}

func (s *splitter) Start(row int) int { return int(s.lines.Starts[row]) }

func (*splitter) Release() {}
