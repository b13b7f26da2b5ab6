package parquet

import (
	"errors"
	"io"
)

var errOutOfOrder = errors.New("the pages are out of order")

// maxIndexBytes is the size beyond which an index is not worth reading.
const maxIndexBytes = 64 << 20

// A pageIndex lists the data pages of a chunk, so that they can be skipped unread.
// It is empty if the file has none, or none that makes sense.
type pageIndex struct {
	pages  []indexedPage
	space  buffer
	thrift thriftDecoder
}

type indexedPage struct {
	offset, firstRow int64 // the row is counted in its group
	onlyNulls        bool
	statistics
}

func (x *pageIndex) read(in io.ReaderAt, c *chunk, rows int64) error {
	x.pages = x.pages[:0]
	if ok, err := x.fetch(in, c.offsetIndex); !ok {
		return err
	}
	if x.decodeOffsets(); !x.fits(c, rows) {
		x.pages = x.pages[:0]
		return nil
	}
	ok, err := x.fetch(in, c.columnIndex)
	if ok {
		x.decodeStatistics()
	}
	return err
}

func (x *pageIndex) fetch(in io.ReaderAt, at extent) (ok bool, err error) {
	if at.size == 0 || at.size > maxIndexBytes {
		return false, nil
	}
	data := x.space.bytes(int(at.size))
	err = readAt(in, data, at.offset)
	x.thrift.reset(data)
	return err == nil, err
}

// decodeOffsets reads an OffsetIndex.
func (x *pageIndex) decodeOffsets() {
	d := &x.thrift
	for id := range d.fields() {
		if id != 1 {
			continue
		}
		d.list(func() {
			var page indexedPage
			for id := range d.fields() {
				switch id {
				case 1:
					page.offset = d.int64()
				case 3:
					page.firstRow = d.int64()
				}
			}
			if n := len(x.pages); n > 0 && (page.offset <= x.pages[n-1].offset || page.firstRow <= x.pages[n-1].firstRow) {
				d.fail(errOutOfOrder)
			}
			x.pages = append(x.pages, page)
		})
	}
}

func (x *pageIndex) fits(c *chunk, rows int64) bool {
	if x.thrift.err != nil || len(x.pages) == 0 {
		return false
	}
	first, last := &x.pages[0], &x.pages[len(x.pages)-1]
	return first.firstRow == 0 && last.firstRow < rows && first.offset >= c.offset && last.offset < c.offset+c.size
}

// decodeStatistics reads a ColumnIndex, which is lists with an element for each page.
func (x *pageIndex) decodeStatistics() {
	d, sound := &x.thrift, true
	each := func(read func(*indexedPage)) {
		n := 0
		d.list(func() {
			read(&x.pages[min(n, len(x.pages)-1)])
			n++
		})
		sound = sound && n == len(x.pages)
	}
	for id := range d.fields() {
		switch id {
		case 1:
			each(func(p *indexedPage) { p.onlyNulls = d.int64() == 1 })
		case 2:
			each(func(p *indexedPage) { p.ordered.min = d.bytes() })
		case 3:
			each(func(p *indexedPage) { p.ordered.max = d.bytes() })
		case 5:
			each(func(p *indexedPage) { p.nulls = d.int64() })
		case 8:
			each(func(p *indexedPage) { p.noNaN = d.int64() == 0 })
		}
	}
	for i := range x.pages {
		switch p := &x.pages[i]; {
		case !sound || d.err != nil:
			p.statistics = statistics{}
		case p.onlyNulls: // its ends are only there to fill the lists
			p.ordered = ends{}
		}
	}
}
