package scan

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

// A reader yields the batches of a partition.
type reader struct {
	records
	columns []*columnReader // one for each distinct field
	outputs []*columnReader // one for each column of the batch
	batch   column.Batch

	unnests bool     // its rows are the elements of a list
	parents []uint16 // of the elements that the splitter holds
	given   int      // how many of those have been in a batch

	problems map[int]problem // of the batch's rows, if bad ones are skipped
}

// A columnReader converts one field, or a part of one.
type columnReader struct {
	table.Part
	repeater column.Repeater
	field    int
	builder  *cell.Builder
	vector   column.Vector

	parser  cell.Parser
	file    int  // that the parser is for
	settled bool // the parser's spelling is the file's last word
}

var builders = sync.Pool{New: func() any { return new(cell.Builder) }}

func (t *Table) newReader(pieces []piece, fields []int) *reader {
	r := &reader{batch: column.Batch{Columns: make([]column.Vector, len(fields))}}
	var distinct []int
	converted := fields
	if t.skipsBad { // which rows there are must not depend on the query
		converted, r.problems = slices.Concat(fields, (&table.Table{Fields: t.Fields}).Readable()), map[int]problem{}
	}
	for _, field := range converted {
		i := slices.Index(distinct, field)
		if i < 0 {
			i, distinct = len(distinct), append(distinct, field)
			r.columns = append(r.columns, &columnReader{Part: table.PartOf(t.Fields, field), field: field, builder: builders.Get().(*cell.Builder), file: -1})
			r.unnests = r.unnests || r.columns[i].Repeats()
		}
		r.outputs = append(r.outputs, r.columns[i])
	}
	r.outputs = r.outputs[:len(fields)]
	r.records = records{logged: true, table: t, splitter: t.Syntax.NewSplitter(distinct), pieces: pieces}
	return r
}

func (r *reader) Next() (_ *column.Batch, err error) {
	if r.unnests {
		return r.nextElements()
	}
	if r.batch.Rows, err = r.nextRows(); r.batch.Rows == 0 {
		return nil, err
	}
	for i, c := range r.outputs {
		r.batch.Columns[i] = c.vector
	}
	return &r.batch, nil
}

// nextRows fills the columns' vectors, and returns 0 at the end.
func (r *reader) nextRows() (rows int, err error) {
	for rows == 0 {
		if rows, err = r.next(); rows == 0 {
			return 0, err
		}
		if err := r.convertAll(); err != nil {
			return 0, err
		}
		rows = r.dropRefused(rows)
	}
	return rows, nil
}

func (r *reader) convertAll() error {
	var first *textfile.Fault
	for i, c := range r.columns {
		r.splitter.Cells(i, &c.builder.Cells)
		fault, err := r.convert(c)
		if err != nil {
			return err
		}
		if fault != nil && (first == nil || fault.At < first.At) {
			first = fault
		}
	}
	if first != nil {
		return r.buffer.Locate(first)
	}
	return nil
}

// convert builds c's vector from its cells. It looks for another spelling only
// once a value has refuted the usual one, so a clean file is never sampled.
func (r *reader) convert(c *columnReader) (*textfile.Fault, error) {
	field, b := &c.Field, c.builder
	if c.file != r.file {
		conventions := r.conventions(c)
		spellings := conventions.Spellings(field.Type)
		c.parser = cell.Parser{Type: field.Type, Exact: r.table.Inferred, Spelling: spellings[0], Within: conventions}
		c.file, c.settled = r.file, len(spellings) == 1
	}
	b.Tolerant = r.table.skipsBad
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
		for row, null := range b.Nulls {
			if null && b.Tolerant {
				r.noteProblem(c, row)
			} else if null && (bad < 0 || row < bad) {
				bad = row
			}
		}
	}
	for _, row := range b.Refused {
		r.noteProblem(c, row)
	}
	if bad < 0 || b.Tolerant {
		return nil, nil
	}
	return textfile.Faultf(int(b.Starts[bad]), "%s", r.describe(c, bad)), nil
}

func (r *reader) conventions(c *columnReader) cell.Conventions {
	if len(c.Path) > 0 {
		return r.table.Files[r.file].Conventions.Nested()
	}
	return r.table.Files[r.file].Conventions
}

// noteProblem keeps the problem of a row's first bad column, if anyone will read it.
func (r *reader) noteProblem(c *columnReader, row int) {
	if known, ok := r.problems[row]; !ok || c.field < known.field {
		known = problem{field: c.field}
		if r.table.rejects != "" || r.piece.Bad == 0 {
			known.message = r.describe(c, row)
		}
		r.problems[row] = known
	}
}

type problem struct {
	field   int
	message string
}

func (r *reader) describe(c *columnReader, row int) string {
	name := c.Name
	if c.builder.Nulls[row] {
		return fmt.Sprintf("column %q is NOT NULL, but has no value here", name)
	}
	text := c.builder.At(row)
	why := c.parser.Explain(text, r.conventions(c))
	if r.table.skipsBad {
		why = strings.TrimSuffix(why, "; "+cell.AdviceToSkip)
	}
	return fmt.Sprintf("column %q: %s %s", name, textfile.Excerpt(text), why)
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
