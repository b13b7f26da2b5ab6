package parquetio

import (
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/internal/publish"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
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

// join copies the row groups of the parts, without decoding them, under one footer.
func join(w io.Writer, parts []publish.Part) error {
	if _, err := io.WriteString(w, magic); err != nil {
		return err
	}
	var (
		whole  format.FileMetaData
		copied int64 // how far the next part's row groups move
	)
	add := func(file io.ReaderAt, size int64) error {
		opened, err := parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			return err
		}
		footer, length := *opened.Metadata(), int64(0)
		for i := range footer.RowGroups {
			move(&footer.RowGroups[i], copied)
			length += footer.RowGroups[i].TotalCompressedSize
		}
		footer.RowGroups, footer.NumRows = append(whole.RowGroups, footer.RowGroups...), whole.NumRows+footer.NumRows
		whole, copied = footer, copied+length
		_, err = io.CopyN(w, io.NewSectionReader(file, int64(len(magic)), length), length)
		return err
	}
	for _, part := range parts {
		if err := files.WithPart(part, add); err != nil {
			return err
		}
	}
	return writeFooter(w, &whole)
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
