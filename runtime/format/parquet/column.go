package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
)

// maxSummaryValues is the size of a dictionary that is still worth listing in a summary.
const maxSummaryValues = 64

// A columnReader turns the pages of one column into vectors.
type columnReader struct {
	pageFinder

	row     int64 // the next to decode, in the file, from 0; after an error, the row at fault
	pageEnd int64 // of the page being decoded

	levels     hybridDecoder
	page       pageValues
	dictionary pageValues
	entries    column.Vector // the dictionary as a vector without codes, once it has been read
	size       int           // of the dictionary

	nulls, codes, wideCodes, filled, filledEnds buffer
}

// pageValues is a page with the memory that its values are decoded in.
type pageValues struct {
	valueDecoder
	loaded, converted buffer
}

func (p *pageValues) release() {
	p.valueDecoder.release()
	p.loaded.release()
	p.converted.release()
}

func (c *columnReader) release() {
	c.pageFinder.release()
	c.page.release()
	c.dictionary.release()
	for _, b := range [...]*buffer{&c.nulls, &c.codes, &c.wideCodes, &c.filled, &c.filledEnds} {
		b.release()
	}
}

func (c *columnReader) startChunk(in io.ReaderAt, g *rowGroup) {
	c.pageFinder.startChunk(in, g)
	c.pageEnd, c.entries = 0, column.Vector{}
}

// describe sets v to what is known of the page that was found.
func (c *columnReader) describe(v *column.Vector) {
	*v = column.Vector{Summary: c.found.summary, Pending: true}
	if c.found.coded {
		v.DictionaryID, v.Values = c.entries.DictionaryID, c.entries.Values
	}
}

// load sets v to some rows of the page that was found, none of them before those last loaded.
func (c *columnReader) load(v *column.Vector, row int64, rows int) error {
	if row >= c.pageEnd {
		c.row = row
		if err := c.openPage(); err != nil {
			return err
		}
		c.row, c.pageEnd = c.found.firstRow, c.found.end
	}
	for c.row < row {
		if err := c.skip(int(min(row-c.row, batchRows))); err != nil {
			return err
		}
	}
	return c.read(v, rows)
}

func (c *columnReader) openPage() error {
	h, err := c.pages.header(c.found.offset)
	switch {
	case err != nil:
		return err
	case !h.holdsRows() || int64(h.count) != c.found.end-c.found.firstRow:
		return errors.New("damaged page: it is not what the page index says")
	case h.isCoded() && c.entries.DictionaryID == 0:
		h, stored, err := c.pages.page(c.chunk.offset)
		if err == nil {
			err = c.readDictionary(&h, stored)
		}
		if err != nil {
			return err
		}
	}
	h, stored, err := c.pages.page(c.found.offset)
	if err != nil {
		return err
	}
	return c.startPage(&h, stored)
}

func (c *columnReader) readDictionary(h *pageHeader, stored []byte) error {
	if h.kind != format.DictionaryPage || h.encoding != format.Plain && h.encoding != plainDictionary {
		return errors.New("damaged column: its dictionary is missing")
	}
	d := &c.dictionary
	data, err := d.body.open(c.chunk.codec, stored, h.size) // a copy, which outlives the window
	if err == nil {
		err = d.body.fill(data, len(data))
	}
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
	if len(c.entries.Ints) <= maxSummaryValues {
		c.entries.Values = c.entries.Ints
	}
	c.entries.Encoding, c.entries.DictionaryID = column.Dictionary, column.NewDictionaryID()
	return nil
}

func (c *columnReader) startPage(h *pageHeader, data []byte) (err error) {
	var levels []byte
	size := h.size
	if h.kind == format.DataPageV2 {
		n := int64(h.repetitionBytes) + int64(h.definitionBytes)
		if n > int64(min(len(data), size)) {
			return errShortPage
		}
		levels, data, size = data[h.repetitionBytes:n], data[n:], size-int(n)
	}
	c.page.body.missing = 0
	if c.chunk.codec != format.Uncompressed && !h.uncompressed {
		if data, err = c.page.body.open(c.chunk.codec, data, size); err != nil {
			return err
		}
	}
	c.levels = newHybridDecoder(levels, 1)
	if h.kind == format.DataPage && c.conversion.from.optional {
		if err = c.page.body.fillLevels(h, data); err != nil {
			return err
		}
		if c.levels, data, err = cutLevels(h, data); err != nil {
			return err
		}
	}
	return c.page.start(&c.conversion.from.columnType, h.encoding, data, h.count)
}

// skip passes over the next rows of the current page, without looking at their values.
func (c *columnReader) skip(rows int) error {
	_, present, err := c.readNulls(rows)
	if err == nil {
		err = c.page.skip(present)
	}
	if err == nil {
		c.row += int64(rows)
	}
	return err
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
	return nil
}

func (c *columnReader) readCoded(v *column.Vector, nulls []bool, rows, present int) (err error) {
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
