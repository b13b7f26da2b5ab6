package parquetio

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
)

const (
	// A row group ends on reaching either of these. The bytes are those of its strings.
	groupRows  = 120 * column.Window
	groupBytes = 64 << 20

	// A column whose dictionary outgrows this goes on with plain values.
	dictionaryBytes = 1 << 20

	// maxString keeps a page within what readers accept.
	maxString = 512 << 20
)

// A writer writes one file, a column at a time.
type writer struct {
	out     *bufio.Writer
	gate    gate
	file    *parquet.GenericWriter[any]
	columns []table.Field
	kinds   []parquet.Kind

	groups      int // complete ones
	rows, bytes int // of the open group
	withNaN     map[chunk]bool

	values  []parquet.Value
	scratch []byte
}

// A chunk is a column of a row group.
type chunk struct{ group, column int }

// A gate lets the writes of the library be diverted, and knows if there were any.
type gate struct {
	io.Writer
	used bool
}

func (g *gate) Write(b []byte) (int, error) {
	g.used = true
	return g.Writer.Write(b)
}

func newWriter(to io.Writer, schema *parquet.Schema, columns []table.Field) *writer {
	w := &writer{out: bufio.NewWriter(to), columns: columns, withNaN: map[chunk]bool{}, scratch: make([]byte, column.Window*wideBytes)}
	w.gate.Writer = w.out
	w.file = parquet.NewGenericWriter[any](&w.gate, schema, parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1),
		parquet.DataPageStatistics(false), parquet.DictionaryMaxBytes(dictionaryBytes), parquet.WriteBufferSize(0))
	for _, field := range schema.Fields() {
		w.kinds = append(w.kinds, field.Type().Kind())
	}
	return w
}

// write adds a window of rows, in several runs if they do not fit the open group.
func (w *writer) write(values []column.Vector, rows int) error {
	for from, to := 0, 0; from < rows; from = to {
		for ; to < rows && !w.full(); to, w.rows = to+1, w.rows+1 {
			for i := range values {
				if texts := &values[i].Strings; texts.Len() > 0 {
					if w.bytes += len(texts.At(to)); len(texts.At(to)) > maxString {
						return fmt.Errorf("field %s: a string of %d bytes is over the limit of %d MiB", w.columns[i].Name, len(texts.At(to)), maxString>>20)
					}
				}
			}
		}
		for i := range values {
			if err := w.writeColumn(i, &values[i], from, to); err != nil {
				return err
			}
		}
		if w.full() {
			w.groups, w.rows, w.bytes = w.groups+1, 0, 0
			if err := w.file.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) full() bool { return w.rows >= groupRows || w.bytes >= groupBytes }

func (w *writer) writeColumn(i int, v *column.Vector, from, to int) error {
	if len(v.Floats) > 0 && slices.ContainsFunc(v.Floats[from:to], math.IsNaN) {
		w.withNaN[chunk{w.groups, i}] = true
	}
	defined := 1
	if w.columns[i].NotNull {
		defined = 0
	}
	w.values = w.values[:0]
	for row := from; row < to; row++ {
		if v.Nulls != nil && v.Nulls[row] {
			w.values = append(w.values, parquet.NullValue().Level(0, 0, i))
		} else {
			w.values = append(w.values, stored(w.kinds[i], v, row, w.scratch).Level(0, defined, i))
		}
	}
	_, err := w.file.ColumnWriters()[i].WriteRowValues(w.values)
	return err
}

// close ends the file with an amended footer in the place of the library's.
func (w *writer) close() error {
	if err := w.file.Flush(); err != nil {
		return err
	}
	if !w.gate.used {
		_, _ = w.out.WriteString(magic) // Flush returns its error
	}
	w.gate.Writer = io.Discard
	if err := w.file.Close(); err != nil {
		return err
	}
	footer := w.file.File().Metadata()
	amend(footer, w.withNaN)
	if err := writeFooter(w.out, footer); err != nil {
		return err
	}
	return w.out.Flush()
}
