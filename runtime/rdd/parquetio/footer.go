package parquetio

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
)

const (
	magic = "PAR1"

	// maxBound is the longest string that is worth keeping as a least or greatest value.
	maxBound = 256
)

// amend takes out of a footer what would mislead or burden a reader. Bounds leave out
// NaN, so readers that sort it highest would skip rows that they need. The page index
// has the same fault, and is not written.
func amend(footer *format.FileMetaData, withNaN map[chunk]bool) {
	for g, group := range footer.RowGroups {
		for i := range group.Columns {
			c := &group.Columns[i]
			c.ColumnIndexOffset, c.ColumnIndexLength, c.OffsetIndexOffset, c.OffsetIndexLength = 0, 0, 0, 0
			if s := &c.MetaData.Statistics; withNaN[chunk{g, i}] || max(len(s.MinValue), len(s.MaxValue)) > maxBound {
				s.Min, s.Max, s.MinValue, s.MaxValue = nil, nil, nil, nil
			}
		}
	}
}

func writeFooter(w io.Writer, footer *format.FileMetaData) error {
	b, err := thrift.Marshal(new(thrift.CompactProtocol), footer)
	if err != nil {
		return err
	}
	_, err = w.Write(append(binary.LittleEndian.AppendUint32(b, uint32(len(b))), magic...))
	return err
}

type outputFormat struct{}

func (outputFormat) Name() string { return "parquet" }

func (outputFormat) Encoding(fields []table.Field, options table.Options) (table.Encoding, error) {
	for option := range options {
		return nil, fmt.Errorf("unknown option %q", option)
	}
	return &encoding{fields, schemaOf(fields)}, nil
}

// An encoding makes a whole file of each segment, and keeps its row groups.
type encoding struct {
	fields []table.Field
	schema *parquet.Schema
}

func (*encoding) Extension() string           { return ".parquet" }
func (*encoding) Header() []byte              { return []byte(magic) }
func (e *encoding) NewEncoder() table.Encoder { return &encoder{encoding: e} }

func (e *encoding) Footer(segments []table.Segment) ([]byte, error) {
	empty := newWriter(io.Discard, e.schema, e.fields)
	if err := empty.close(); err != nil {
		return nil, err
	}
	whole := *empty.file.File().Metadata()
	for _, segment := range segments {
		for _, group := range segment.Index.([]format.RowGroup) {
			move(&group, segment.Offset-int64(len(magic)))
			whole.RowGroups, whole.NumRows = append(whole.RowGroups, group), whole.NumRows+group.NumRows
		}
	}
	var footer bytes.Buffer
	err := writeFooter(&footer, &whole)
	return footer.Bytes(), err
}

type encoder struct {
	*encoding
	w    *writer
	file bytes.Buffer
}

func (e *encoder) Write(batch *column.Batch) error {
	if e.w == nil {
		e.w = newWriter(&e.file, e.schema, e.fields)
	}
	return e.w.write(batch.Columns, batch.Rows)
}

func (e *encoder) Size() int  { return e.w.bytes + 4*e.w.rows*len(e.fields) }
func (e *encoder) Full() bool { return e.w.groups > 0 }

func (e *encoder) Flush(data []byte) (table.Segment, error) {
	if err := e.w.close(); err != nil {
		return table.Segment{}, err
	}
	footer, length := e.w.file.File().Metadata(), int64(0)
	for _, group := range footer.RowGroups {
		length += group.TotalCompressedSize
	}
	data = append(data, e.file.Bytes()[len(magic):][:length]...)
	e.w = nil
	e.file.Reset()
	return table.Segment{Data: data, Rows: int(footer.NumRows), Index: []format.RowGroup(footer.RowGroups)}, nil
}

func move(group *format.RowGroup, by int64) {
	group.FileOffset, group.Ordinal = group.FileOffset+by, 0 // only encrypted files need ordinals
	for i := range group.Columns {
		c := &group.Columns[i].MetaData
		if c.DataPageOffset += by; c.DictionaryPageOffset != 0 {
			c.DictionaryPageOffset += by
		}
	}
}
