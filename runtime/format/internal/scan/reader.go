package scan

import (
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/internal/stream"
)

// A reader yields the batches of a partition.
type reader struct {
	records
	columns []*columnReader // one for each distinct field
	outputs []*columnReader // one for each column of the batch
	batch   column.Batch
}

// A columnReader converts one field.
type columnReader struct {
	field   int
	builder *cell.Builder
	vector  column.Vector

	parser  cell.Parser
	file    int  // that the parser is for
	settled bool // the parser's spelling is the file's last word
}

var builders = sync.Pool{New: func() any { return new(cell.Builder) }}

func (t *Table) newReader(pieces []piece, fields []int) *reader {
	r := &reader{batch: column.Batch{Columns: make([]column.Vector, len(fields))}}
	var distinct []int
	for _, field := range fields {
		i := slices.Index(distinct, field)
		if i < 0 {
			i, distinct = len(distinct), append(distinct, field)
			r.columns = append(r.columns, &columnReader{field: field, builder: builders.Get().(*cell.Builder), file: -1})
		}
		r.outputs = append(r.outputs, r.columns[i])
	}
	r.records = records{table: t, splitter: t.Syntax.NewSplitter(distinct), pieces: pieces}
	return r
}

func (r *reader) Next() (*column.Batch, error) {
	rows, err := r.next()
	if rows == 0 {
		return nil, err
	}
	var first *stream.Fault
	for i, c := range r.columns {
		r.splitter.Cells(i, &c.builder.Cells)
		fault, err := r.convert(c)
		if err != nil {
			return nil, err
		}
		if fault != nil && (first == nil || fault.At < first.At) {
			first = fault
		}
	}
	if first != nil {
		return nil, r.buffer.Locate(first)
	}
	r.batch.Rows = rows
	for i, c := range r.outputs {
		r.batch.Columns[i] = c.vector
	}
	return &r.batch, nil
}

// convert builds c's vector from its cells. It looks for another spelling only
// once a value has refuted the usual one, so a clean file is never sampled.
func (r *reader) convert(c *columnReader) (*stream.Fault, error) {
	field, conventions, b := r.table.Fields[c.field], r.table.Files[r.file].Conventions, c.builder
	if c.file != r.file {
		spellings := conventions.Spellings(field.Type)
		c.parser = cell.Parser{Type: field.Type, Exact: r.table.Inferred, Spelling: spellings[0]}
		c.file, c.settled = r.file, len(spellings) == 1
	}
	bad := b.Build(&c.parser, &c.vector)
	if bad >= 0 && !c.settled {
		spelling, err := r.table.spelling(r.file, c.field, &c.parser)
		if err != nil {
			return nil, err
		}
		c.parser.Spelling, c.settled = spelling, true
		bad = b.Build(&c.parser, &c.vector)
	}
	if field.NotNull && b.AnyNull {
		if null := slices.Index(b.Nulls, true); bad < 0 || null < bad {
			return stream.Faultf(int(b.Starts[null]), "column %q is NOT NULL, but has no value here", field.Name), nil
		}
	}
	if bad >= 0 {
		text := b.At(bad)
		return stream.Faultf(int(b.Starts[bad]), "column %q: %s %s",
			field.Name, stream.Excerpt(text), c.parser.Explain(text, conventions)), nil
	}
	return nil, nil
}

func (r *reader) Close() error {
	r.close()
	for _, c := range r.columns {
		c.builder.Data = nil
		builders.Put(c.builder)
	}
	r.columns = nil
	return nil
}
