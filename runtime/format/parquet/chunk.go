package parquet

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/format"
)

// An extent is some bytes of a file.
type extent struct{ offset, size int64 }

func (e extent) within(end int64) bool {
	return e.offset >= int64(len(magic)) && 0 <= e.size && e.size <= end-e.offset
}

// A chunk is the pages of one column in one row group.
type chunk struct {
	extent
	offsetIndex, columnIndex extent
	statistics               []byte // decoded only if the column is read

	expandedSize int64 // before compression; only a hint
	values       int64
	physical     format.Type
	codec        format.CompressionCodec
	dataPages    uint32 // zero if the file does not say
	allCoded     bool   // they are known to hold nothing but codes of the dictionary
}

// decodeChunk reads a ColumnChunk.
func decodeChunk(d *thriftDecoder) chunk {
	c := chunk{extent: extent{size: -1}}
	for id := range d.fields() {
		switch id {
		case 1:
			if path := d.bytes(); len(path) > 0 {
				d.fail(fmt.Errorf("a column is kept in another file, %q", path))
			}
		case 3:
			c.decodeMetadata(d)
		case 4:
			c.offsetIndex.offset = d.int64()
		case 5:
			c.offsetIndex.size = d.int64()
		case 6:
			c.columnIndex.offset = d.int64()
		case 7:
			c.columnIndex.size = d.int64()
		}
	}
	if c.size < 0 {
		d.fail(errors.New("a column chunk has no size"))
	}
	return c
}

func (c *chunk) decodeMetadata(d *thriftDecoder) {
	var dictionary int64
	for id := range d.fields() {
		switch id {
		case 1:
			c.physical = format.Type(d.count())
		case 4:
			c.codec = format.CompressionCodec(d.count())
		case 5:
			c.values = d.int64()
		case 6:
			c.expandedSize = d.int64()
		case 7:
			c.size = d.int64()
		case 9:
			c.offset = d.int64()
		case 11:
			dictionary = d.int64()
		case 12:
			c.statistics = bytes.Clone(d.encoded())
		case 13:
			c.decodePageCounts(d)
		}
	}
	if 0 < dictionary && dictionary < c.offset {
		c.offset = dictionary
	}
}

// decodePageCounts reads a list of PageEncodingStats.
func (c *chunk) decodePageCounts(d *thriftDecoder) {
	var coded uint32
	d.list(func() {
		var (
			h     pageHeader
			pages uint32
		)
		for id := range d.fields() {
			switch id {
			case 1:
				h.kind = format.PageType(d.int64())
			case 2:
				h.encoding = format.Encoding(d.int64())
			case 3:
				pages = uint32(d.int64())
			}
		}
		if h.holdsRows() {
			if c.dataPages += pages; h.isCoded() {
				coded += pages
			}
		}
	})
	c.allCoded = coded > 0 && coded == c.dataPages
}

// leastPages guesses low at the number of data pages.
func (c *chunk) leastPages() int64 {
	const mostIndexBytes = 32 // for each page
	return max(int64(c.dataPages), c.offsetIndex.size/mostIndexBytes)
}
