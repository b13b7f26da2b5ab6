package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// A columnReader turns the pages of one column into vectors.
type columnReader struct {
	conversion *conversion
	codec      format.CompressionCodec
	pages      pageReader

	row      int64 // the next in the file, from 0; after an error, the row at fault
	groupEnd int64
	left     int // rows in the current page

	levels     hybridDecoder
	page       pageValues
	dictionary pageValues
	entries    column.Vector // the dictionary as a vector without codes, if the chunk has one
	size       int           // of the dictionary

	nulls, codes, wideCodes, filled, filledEnds buffer
}

// pageValues is a page with the memory that its values are decoded in.
type pageValues struct {
	valueDecoder
	body, loaded, converted buffer
}

func (c *columnReader) release() {
	for _, p := range [...]*pageValues{&c.page, &c.dictionary} {
		p.release()
		p.body.release()
		p.loaded.release()
		p.converted.release()
	}
	for _, b := range [...]*buffer{&c.pages.space, &c.nulls, &c.codes, &c.wideCodes, &c.filled, &c.filledEnds} {
		b.release()
	}
}

func (c *columnReader) startChunk(in io.ReaderAt, g *rowGroup) {
	chunk := g.chunks[c.conversion.from.leaf]
	c.pages.start(in, chunk)
	c.codec, c.row, c.groupEnd, c.entries = chunk.codec, g.firstRow, g.firstRow+g.rows, column.Vector{}
}

// ready returns how many rows can be read from one page: at least one.
func (c *columnReader) ready() (int, error) {
	for c.left == 0 {
		h, body, err := c.pages.next()
		if err != nil {
			return 0, err
		}
		switch h.kind {
		case format.DictionaryPage:
			err = c.readDictionary(&h, body)
		case format.DataPage, format.DataPageV2:
			err = c.startPage(&h, body)
		}
		if err != nil {
			return 0, err
		}
	}
	return c.left, nil
}

func (c *columnReader) readDictionary(h *pageHeader, body []byte) error {
	if c.entries.DictionaryID != 0 || h.encoding != format.Plain && h.encoding != plainDictionary {
		return errors.New("damaged column: an unexpected dictionary page")
	}
	d := &c.dictionary
	data, err := decompress(c.codec, &d.body, body, h.size) // a copy, which outlives the window
	if err == nil {
		err = d.start(&c.conversion.from.columnType, format.Plain, data, h.count)
	}
	if err == nil {
		c.entries, err = c.conversion.read(d, h.count)
	}
	if err != nil {
		return fmt.Errorf("in the dictionary for this and later rows: %w", err)
	}
	if c.size = h.count; c.size == 0 {
		c.fillNulls(&c.entries, []bool{true}, &d.loaded, &d.converted) // something for NULL rows to point at
	}
	if ints := c.entries.Ints; len(ints) > 0 {
		c.entries.Bounded, c.entries.Min, c.entries.Max = true, slices.Min(ints), slices.Max(ints)
	}
	c.entries.Encoding, c.entries.DictionaryID = column.Dictionary, column.NewDictionaryID()
	return nil
}

func (c *columnReader) startPage(h *pageHeader, data []byte) (err error) {
	if int64(h.count) > c.groupEnd-c.row {
		return errors.New("damaged page: it has more rows than its row group")
	}
	var levels []byte
	size := h.size
	if h.kind == format.DataPageV2 {
		n := int64(h.repetitionBytes) + int64(h.definitionBytes)
		if n > int64(min(len(data), size)) {
			return errShortPage
		}
		levels, data, size = data[h.repetitionBytes:n], data[n:], size-int(n)
	}
	if c.codec != format.Uncompressed && !h.uncompressed {
		if data, err = decompress(c.codec, &c.page.body, data, size); err != nil {
			return err
		}
	}
	c.levels = newHybridDecoder(levels, 1)
	if h.kind == format.DataPage && c.conversion.from.optional {
		if c.levels, data, err = cutLevels(h, data); err != nil {
			return err
		}
	}
	c.left = h.count
	return c.page.start(&c.conversion.from.columnType, h.encoding, data, h.count)
}

// cutLevels splits the definition levels from the front of a version 1 page.
func cutLevels(h *pageHeader, data []byte) (hybridDecoder, []byte, error) {
	switch h.levelEncoding {
	case format.RLE:
		if levels, rest, ok := cutLengthPrefixed(data); ok {
			return newHybridDecoder(levels, 1), rest, nil
		}
	case format.BitPacked:
		if n := (uint(h.count) + 7) / 8; n <= uint(len(data)) {
			for i, b := range data[:n] {
				data[i] = bits.Reverse8(b) // this encoding alone begins at the top bit
			}
			return newBitDecoder(data[:n]), data[n:], nil
		}
	}
	return hybridDecoder{}, nil, errors.New("damaged page: bad definition levels")
}

// read sets v to the next rows of the current page.
func (c *columnReader) read(v *column.Vector, rows int) error {
	nulls, present, err := c.readNulls(rows)
	if err != nil {
		return err
	}
	if nulls != nil && c.conversion.field.NotNull {
		c.row += int64(slices.Index(nulls, true))
		return errors.New("NULL in a NOT NULL column")
	}
	if c.page.encoding == format.RLEDictionary {
		err = c.readCoded(v, nulls, rows, present)
	} else if *v, err = c.conversion.read(&c.page, present); err == nil && nulls != nil {
		c.fillNulls(v, nulls, &c.filled, &c.filledEnds)
	}
	if err != nil {
		if bad, ok := errors.AsType[*valueError](err); ok {
			c.row += int64(rowOfValue(bad.index, nulls))
		}
		return err
	}
	v.Nulls = nulls
	c.row += int64(rows)
	c.left -= rows
	return nil
}

// readNulls returns which of the next rows are NULL, or nil if none is, and how many are not.
func (c *columnReader) readNulls(rows int) ([]bool, int, error) {
	if !c.conversion.from.optional {
		return nil, rows, nil
	}
	if err := c.levels.startRun(); err != nil || c.levels.skipRun(1, rows) {
		return nil, rows, err
	}
	levels := c.nulls.bytes(rows)
	if err := readHybrid(&c.levels, levels); err != nil {
		return nil, 0, err
	}
	present := bytes.Count(levels, []byte{1})
	if present == rows {
		return nil, rows, nil
	}
	whole, _ := words(levels[:rows+7]) // into the padding
	for i := range whole {
		whole[i] ^= lanes[uint8]()
	}
	return unsafecast.Slice[bool](levels), present, nil
}

func (c *columnReader) readCoded(v *column.Vector, nulls []bool, rows, present int) (err error) {
	if c.entries.DictionaryID == 0 {
		return errors.New("damaged column: its dictionary is missing")
	}
	switch *v = c.entries; {
	case c.size <= 1<<8:
		v.Codes.U8, err = readCodesOf[uint8](c, nulls, rows, present)
	case c.size <= 1<<16:
		v.Codes.U16, err = readCodesOf[uint16](c, nulls, rows, present)
	default:
		v.Codes.U32, err = readCodesOf[uint32](c, nulls, rows, present)
	}
	return err
}

func readCodesOf[T code](c *columnReader, nulls []bool, rows, present int) ([]T, error) {
	codes := sized[T](&c.codes, present)
	if err := readCodes(&c.page.runs, codes, c.size, &c.wideCodes); err != nil || present == rows {
		return codes, err
	}
	return spread(&c.filled, codes, nulls), nil
}

// fillNulls gives each NULL row a position among the values of v.
func (c *columnReader) fillNulls(v *column.Vector, nulls []bool, space, more *buffer) {
	switch c.conversion.field.Type.Layout() {
	case value.Ints:
		v.Ints = spread(space, v.Ints, nulls)
	case value.Floats:
		v.Floats = spread(space, v.Floats, nulls)
	case value.Wides:
		v.Wides = spread(space, v.Wides, nulls)
	case value.Strings:
		s := &v.Strings
		s.Starts, s.Ends = spread(space, s.Starts, nulls), spread(more, s.Ends, nulls)
		var end uint32
		for i := range nulls { // an empty string where the last one ended, so that starts ascend
			s.Starts[i] = max(s.Starts[i], end)
			end = max(s.Ends[i], end)
			s.Ends[i] = end
		}
	}
}

// spread returns values at the rows that are not NULL, and zero at the others.
// It has no branch on a row's flag, which is as hard to predict as the data.
func spread[T any](space *buffer, values []T, nulls []bool) []T {
	out := sized[T](space, len(nulls))
	flags := unsafecast.Slice[uint8](nulls)
	var choice [2]T
	i := 0
	for next := 0; next < len(values); i++ {
		choice[0] = values[next]
		out[i] = choice[flags[i]&1]
		next += int(flags[i] ^ 1)
	}
	clear(out[i:])
	return out
}

// rowOfValue returns the row of the value that has the given index among those not NULL.
func rowOfValue(index int, nulls []bool) int {
	row := index
	for i := 0; i < len(nulls) && i <= row; i++ {
		if nulls[i] {
			row++
		}
	}
	return row
}
