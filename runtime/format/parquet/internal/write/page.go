package write

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A pageWriter appends chunks to a segment.
type pageWriter struct {
	compressor
	out  []byte
	base int // where the segment starts in out

	index      chunkIndex // of the chunk at hand
	body, runs []byte
}

func (w *pageWriter) offset() int64 { return int64(len(w.out) - w.base) }

func (w *pageWriter) writeChunk(c *chunk) (chunkIndex, error) {
	w.index = chunkIndex{leaf: c.leaf, start: w.offset(), values: int64(c.at.entries), statistics: c.statistics()}
	coded := c.isCoded()
	if coded {
		details := format.DictionaryPageHeader{NumValues: int32(c.dictionary.entries()), Encoding: format.Plain}
		if err := w.writePage(format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(details)}, c.dictionary.plain); err != nil {
			return chunkIndex{}, err
		}
	}
	w.index.dataStart = w.offset()
	var from position
	for _, to := range append(c.cuts, c.at) {
		// Codes take little room, so a page of them goes on past most cuts.
		if to == from || coded && to != c.at && to.entries-from.entries < pageBytes/2 {
			continue
		}
		if err := w.writeData(c, from, to, coded); err != nil {
			return chunkIndex{}, err
		}
		from = to
	}
	w.index.storedSize = w.offset() - w.index.start
	return w.index, nil
}

func (w *pageWriter) writeData(c *chunk, from, to position, coded bool) (err error) {
	entries := to.entries - from.entries
	details := format.DataPageHeader{
		NumValues: int32(entries), Encoding: format.Plain, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		Statistics: format.Statistics{NullCount: int64(entries - (to.values - from.values))},
	}
	w.body = w.body[:0]
	if c.repetition > 0 {
		err = w.appendLevels(c.repetitions[from.entries:to.entries], c.repetition)
	}
	if c.definition > 0 && err == nil {
		err = w.appendLevels(c.definitions[from.entries:to.entries], c.definition)
	}
	switch {
	case err != nil:
	case coded:
		width := max(c.dictionary.codeBits(), 1)
		w.runs, err = (&rle.Encoding{BitWidth: width}).EncodeInt32(w.runs, c.dictionary.codes[from.values:to.values])
		w.body, details.Encoding = append(append(w.body, byte(width)), w.runs...), format.RLEDictionary
	case c.physical == format.Boolean:
		w.body = appendBits(w.body, c.plain[from.bytes:to.bytes])
	default:
		w.body = append(w.body, c.plain[from.bytes:to.bytes]...)
	}
	if err != nil {
		return err
	}
	w.index.dataPages++
	return w.writePage(format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(details)}, w.body)
}

func (w *pageWriter) appendLevels(levels []uint8, highest uint8) (err error) {
	w.runs, err = (&rle.Encoding{BitWidth: bits.Len8(highest)}).EncodeLevels(w.runs, levels)
	w.body = append(binary.LittleEndian.AppendUint32(w.body, uint32(len(w.runs))), w.runs...)
	return err
}

func appendBits(out, booleans []byte) []byte {
	start := len(out)
	out = append(out, make([]byte, (len(booleans)+7)/8)...)
	for i, b := range booleans {
		out[start+i/8] |= b << (i % 8)
	}
	return out
}

func (w *pageWriter) writePage(h format.PageHeader, body []byte) error {
	const room = MaxPageBytes / 4 * 3 // a codec may enlarge what it cannot shrink
	if len(body) > room {
		return fmt.Errorf("a value needs a page of %d bytes; the limit is %d", len(body), room)
	}
	stored, err := w.compress(body)
	if err != nil {
		return err
	}
	h.UncompressedPageSize, h.CompressedPageSize, h.CRC = int32(len(body)), int32(len(stored)), int32(crc32.ChecksumIEEE(stored))
	header, err := thrift.Marshal(new(thrift.CompactProtocol), &h)
	w.out = append(append(mem.Grow(w.out, len(header)+len(stored)), header...), stored...)
	w.index.size += int64(len(header) + len(body))
	return err
}
