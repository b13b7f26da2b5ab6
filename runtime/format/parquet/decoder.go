package parquet

import (
	"errors"
	"fmt"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
)

// maxSummaryValues is the size of a dictionary that is still worth listing in a summary.
const maxSummaryValues = 64

// A pageDecoder turns the pages of one leaf into levels and vectors.
type pageDecoder struct {
	conversion *conversion
	chunk      *chunk
	pages      pageReader

	definitionRuns, repetitionRuns hybridDecoder

	page       pageValues
	dictionary pageValues
	entries    column.Vector // the dictionary as a vector without codes, once it has been read
	size       int           // of the dictionary

	codes, wideCodes, filled, filledEnds buffer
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

func (c *pageDecoder) release() {
	c.page.release()
	c.dictionary.release()
	for _, b := range [...]*buffer{&c.pages.space, &c.codes, &c.wideCodes, &c.filled, &c.filledEnds} {
		b.release()
	}
}

// startChunk reads nothing.
func (c *pageDecoder) startChunk(in io.ReaderAt, g *rowGroup) {
	c.chunk, c.entries = &g.chunks[c.conversion.from.leaf], column.Vector{}
	c.pages.start(in, c.chunk.extent)
}

// open starts on the data page at an offset, which has the given header.
func (c *pageDecoder) open(offset int64, header *pageHeader) error {
	if header.isCoded() && c.entries.DictionaryID == 0 {
		h, stored, err := c.pages.page(c.chunk.offset)
		if err == nil {
			err = c.readDictionary(&h, stored)
		}
		if err != nil {
			return err
		}
	}
	if c.page.endStream(); c.isStreamed(header) {
		return c.startStream(header)
	}
	h, stored, err := c.pages.page(offset)
	if err != nil {
		return err
	}
	return c.startPage(&h, stored)
}

func (c *pageDecoder) readDictionary(h *pageHeader, stored []byte) error {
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
		fillNulls(&c.entries, c.conversion.field.Type.Layout(), []bool{true}, &d.loaded, &d.converted) // something for NULL rows to point at
	}
	if len(c.entries.Ints) <= maxSummaryValues {
		c.entries.Values = c.entries.Ints
	}
	c.entries.Encoding, c.entries.DictionaryID = column.Dictionary, column.NewDictionaryID()
	return nil
}

func (c *pageDecoder) startPage(h *pageHeader, data []byte) (err error) {
	size, highest := h.size, c.conversion.from.levels
	if h.kind == format.DataPageV2 {
		n := int64(h.repetitionBytes) + int64(h.definitionBytes)
		if n > int64(min(len(data), size)) {
			return errShortPage
		}
		c.repetitionRuns = newHybridDecoder(data[:h.repetitionBytes], bits.Len8(highest.repetition))
		c.definitionRuns = newHybridDecoder(data[h.repetitionBytes:n], bits.Len8(highest.definition))
		data, size = data[n:], size-int(n)
	}
	c.page.body.missing = 0
	if c.chunk.codec != format.Uncompressed && !h.uncompressed && c.page.stream == nil {
		data, err = c.page.body.open(c.chunk.codec, data, size)
	}
	if h.kind == format.DataPage && highest.repetition > 0 && err == nil {
		c.repetitionRuns, data, err = c.page.body.cutLevels(data, h.repetitionEncoding, h.count, highest.repetition)
	}
	if h.kind == format.DataPage && highest.definition > 0 && err == nil {
		c.definitionRuns, data, err = c.page.body.cutLevels(data, h.definitionEncoding, h.count, highest.definition)
	}
	if err != nil {
		return err
	}
	return c.page.start(&c.conversion.from.columnType, h.encoding, data, h.count)
}

// readValues sets v to some rows, of which those that are not NULL are next in the page.
func (c *pageDecoder) readValues(v *column.Vector, nulls []bool, rows, present int) (err error) {
	if c.page.encoding == format.RLEDictionary {
		return c.readCoded(v, nulls, rows, present)
	}
	if *v, err = c.conversion.read(&c.page, present); err == nil && nulls != nil {
		fillNulls(v, c.conversion.field.Type.Layout(), nulls, &c.filled, &c.filledEnds)
	}
	return err
}

func (c *pageDecoder) readCoded(v *column.Vector, nulls []bool, rows, present int) (err error) {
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

func readCodesOf[T code](c *pageDecoder, nulls []bool, rows, present int) ([]T, error) {
	codes := sized[T](&c.codes, present)
	if err := readCodes(&c.page.runs, codes, c.size, &c.wideCodes); err != nil || present == rows {
		return codes, err
	}
	return spread(&c.filled, codes, nulls), nil
}
