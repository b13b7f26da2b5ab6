package parquet

import (
	"errors"
	"io"
	"slices"

	"github.com/rddc/rddc/runtime/column"
)

const flatBatchBytes = 1 << 20

var errNull = errors.New("NULL in a NOT NULL column")

// A flatReader reads a column that is not nested.
type flatReader struct {
	pageFinder

	row     int64 // the next to decode, in the file, from 0; after an error, the row at fault
	pageEnd int64 // of the page being decoded
	nulls   buffer
}

func (c *flatReader) release() {
	c.pageFinder.release()
	c.nulls.release()
}

func (c *flatReader) start(in io.ReaderAt, g *rowGroup) column.Summary {
	c.startChunk(in, g)
	c.pageEnd = 0
	return c.chunkSummary
}

func (c *flatReader) chunks(all []*chunk) []*chunk { return append(all, c.chunk) }

// describe ends a batch with the page, so that no vector has to be pieced together, and
// the summary of each page is used.
func (c *flatReader) describe(v *column.Vector, row int64) (end int64, err error) {
	if err := c.find(row); err != nil {
		return 0, err
	}
	*v = column.Vector{Summary: c.found.summary, Pending: true}
	if c.found.coded {
		v.DictionaryID, v.Values = c.entries.DictionaryID, c.entries.Values
	}
	// Long values are decoded a few at a time, while they are in the cache.
	fitting := int64(flatBatchBytes * float64(c.group.rows) / float64(max(c.chunk.expandedSize, c.group.rows)))
	return min(c.found.end, row+max(fitting&^(column.Window-1), column.Window/4)), nil
}

func (c *flatReader) load(v *column.Vector, row int64, rows int) (int64, error) {
	if row >= c.pageEnd {
		if err := c.openPage(); err != nil {
			return row, err
		}
		c.row, c.pageEnd = c.found.firstRow, c.found.end
	}
	for c.row < row {
		if err := c.skip(int(min(row-c.row, batchRows))); err != nil {
			return c.row, err
		}
	}
	err := c.read(v, rows)
	return c.row, err
}

func (c *flatReader) openPage() error {
	h, err := c.pages.header(c.found.offset)
	if err != nil {
		return err
	}
	if !h.holdsRows() || int64(h.count) != c.found.end-c.found.firstRow {
		return errors.New("damaged page: it is not what the page index says")
	}
	return c.open(c.found.offset, &h)
}

// skip passes over the next rows of the current page, without looking at their values.
func (c *flatReader) skip(rows int) error {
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
func (c *flatReader) read(v *column.Vector, rows int) error {
	nulls, present, err := c.readNulls(rows)
	if err != nil {
		return err
	}
	if nulls != nil && c.conversion.field.NotNull {
		c.row += int64(slices.Index(nulls, true))
		return errNull
	}
	if err := c.readValues(v, nulls, rows, present); err != nil {
		if bad, ok := errors.AsType[*valueError](err); ok {
			c.row += int64(rowOfValue(bad.index, nulls))
		}
		return err
	}
	v.Nulls = nulls
	c.row += int64(rows)
	return nil
}
