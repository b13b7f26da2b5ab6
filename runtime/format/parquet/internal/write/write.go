// Package write encodes column batches as Parquet row groups, and ends a file of them.
//
// A column of a row group is gathered as dictionary codes for as long as its values repeat,
// and otherwise in the PLAIN encoding. Only when it is complete is it cut into pages.
// Pages are of version 1, which every reader knows.
package write

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
)

// CreatedBy is how a file names this writer, in the form that parquet-java can parse.
const CreatedBy = "rddc version 1"

const (
	magic = "PAR1"

	usualGroupRows = 120 * column.Window
	maxGroupBytes  = 64 << 20 // before compression; it bounds what a task holds
)

// Format is the [table.OutputFormat].
type Format struct{}

// Name is the word after FORMAT.
func (Format) Name() string { return "parquet" }

// Encoding refuses the options that it does not know, and types that Parquet lacks.
func (Format) Encoding(fields []table.Field, options table.Options) (table.Encoding, error) {
	e := &encoding{groupRows: usualGroupRows}
	codec, level := "snappy", ""
	for _, name := range slices.Sorted(maps.Keys(options)) {
		switch given := options[name]; name {
		case "compression", "codec":
			codec = given
		case "compression_level":
			level = given
		case "row_group_size":
			rows, err := strconv.ParseInt(given, 10, 32)
			if e.groupRows = int(rows); err != nil || rows < 1 {
				return nil, fmt.Errorf("row_group_size is %q; want a number of rows", given)
			}
		default:
			return nil, fmt.Errorf("unknown option %q; parquet has compression, compression_level and row_group_size", name)
		}
	}
	var err error
	if e.codec, err = parseCodec(codec, level); err != nil {
		return nil, err
	}
	if e.schema, err = newSchema(fields); err != nil {
		return nil, err
	}
	return e, nil
}

type encoding struct {
	schema    *schema
	codec     codec
	groupRows int
}

func (*encoding) Extension() string { return ".parquet" }

func (*encoding) Header() []byte { return []byte(magic) }

func (e *encoding) Footer(segments []table.Segment) ([]byte, error) {
	footer := format.FileMetaData{
		Version: 1, Schema: e.schema.elements, CreatedBy: CreatedBy, RowGroups: make([]format.RowGroup, len(segments)),
		ColumnOrders: slices.Repeat([]format.ColumnOrder{{Value: new(format.TypeDefinedOrder)}}, len(e.schema.leaves)),
	}
	for i, segment := range segments {
		g := format.RowGroup{NumRows: int64(segment.Rows), FileOffset: segment.Offset, Ordinal: int16(min(i, math.MaxInt16))}
		for _, c := range segment.Index.([]chunkIndex) {
			g.Columns = append(g.Columns, format.ColumnChunk{MetaData: c.metadata(segment.Offset, e.codec.id)})
			g.TotalByteSize += c.size
			g.TotalCompressedSize += c.storedSize
		}
		footer.RowGroups[i] = g
		footer.NumRows += g.NumRows
	}
	data, err := thrift.Marshal(new(thrift.CompactProtocol), &footer)
	if len(data) > MaxFooterBytes {
		return nil, fmt.Errorf("%d row groups need a footer of over %d MiB; write several files", len(segments), MaxFooterBytes>>20)
	}
	return append(binary.LittleEndian.AppendUint32(data, uint32(len(data))), magic...), err
}

// The largest footer and page that are written, and that are read.
const (
	MaxFooterBytes = 256 << 20
	MaxPageBytes   = 1 << 30
)

// A chunkIndex is what the footer needs of a column of a row group.
type chunkIndex struct {
	*leaf
	start, dataStart int64 // in the segment; they differ if there is a dictionary
	size, storedSize int64
	values           int64
	dataPages        int32
	statistics       format.Statistics
}

func (c *chunkIndex) metadata(offset int64, codec format.CompressionCodec) format.ColumnMetaData {
	m := format.ColumnMetaData{
		Type: c.physical, PathInSchema: c.path, Codec: codec, NumValues: c.values, Statistics: c.statistics,
		TotalUncompressedSize: c.size, TotalCompressedSize: c.storedSize, DataPageOffset: offset + c.dataStart,
		Encoding:      []format.Encoding{format.Plain, format.RLE},
		EncodingStats: []format.PageEncodingStats{{PageType: format.DataPage, Encoding: format.Plain, Count: c.dataPages}},
	}
	if c.dataStart > c.start {
		m.DictionaryPageOffset, m.EncodingStats[0].Encoding = offset+c.start, format.RLEDictionary
		m.Encoding = append(m.Encoding, format.RLEDictionary)
		m.EncodingStats = append(m.EncodingStats, format.PageEncodingStats{PageType: format.DictionaryPage, Encoding: format.Plain, Count: 1})
	}
	return m
}
