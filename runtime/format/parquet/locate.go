package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
)

// A pageFinder finds the data page that holds a row, and what is known of it, without
// reading its values: from the page index, or else by going from header to header.
type pageFinder struct {
	pageDecoder
	index pageIndex

	group *rowGroup
	begun bool  // the index has been looked for
	next  int64 // the next page: its number in the index, or else its offset

	found        foundPage
	chunkSummary column.Summary

	ofChunk, ofPage summariser
}

type foundPage struct {
	offset        int64
	firstRow, end int64 // in the file
	coded         bool  // it is known to hold codes of the dictionary
	summary       column.Summary
}

// startChunk reads nothing.
func (f *pageFinder) startChunk(in io.ReaderAt, g *rowGroup) {
	f.pageDecoder.startChunk(in, g)
	f.group, f.begun, f.found = g, false, foundPage{end: g.firstRow}
	s := decodeStatistics(&f.pages.thrift, f.chunk.statistics)
	f.chunkSummary = f.ofChunk.summarise(f.conversion, &s, g.rows)
}

// find goes forward to the page that holds the row.
func (f *pageFinder) find(row int64) error {
	if !f.begun {
		if err := f.index.read(f.pages.in, f.chunk, f.group.rows); err != nil {
			return err
		}
		if f.begun, f.next = true, 0; len(f.index.pages) == 0 {
			f.next = f.chunk.offset
		}
	}
	for f.found.end <= row {
		var s statistics
		if len(f.index.pages) > 0 {
			s = f.nextInIndex()
		} else if err := f.nextByHeader(&s); err != nil {
			return err
		}
		if f.found.end > row {
			f.summarise(&s)
		}
	}
	return nil
}

func (f *pageFinder) nextInIndex() statistics {
	page, rows := &f.index.pages[f.next], f.group.rows
	if f.next++; f.next < int64(len(f.index.pages)) {
		rows = f.index.pages[f.next].firstRow
	}
	f.found = foundPage{offset: page.offset, firstRow: f.found.end, end: f.group.firstRow + rows, coded: f.chunk.allCoded}
	return page.statistics
}

func (f *pageFinder) nextByHeader(s *statistics) error {
	offset := f.next
	h, err := f.pages.header(offset)
	f.next = h.body + int64(h.storedSize)
	switch {
	case err != nil:
		return err
	case h.kind == format.DictionaryPage && offset != f.chunk.offset:
		return errLateDictionary
	case !h.holdsRows():
		return nil
	case int64(h.count) > f.group.firstRow+f.group.rows-f.found.end:
		return errors.New("damaged page: it has more rows than its row group")
	}
	f.found = foundPage{offset: offset, firstRow: f.found.end, end: f.found.end + int64(h.count), coded: h.isCoded()}
	*s = decodeStatistics(&f.pages.thrift, h.statistics)
	return nil
}

// summarise takes a page's ends only if its chunk has some. A writer that was told to
// keep none may still have filled the index, with zeros.
func (f *pageFinder) summarise(s *statistics) {
	page := f.ofPage.summarise(f.conversion, s, f.found.end-f.found.firstRow)
	if f.found.summary = f.chunkSummary; page.AllNull || page.Bounded && f.chunkSummary.Bounded {
		f.found.summary = page
	}
}

func (f *pageFinder) release() {
	f.pageDecoder.release()
	f.index.space.release()
	f.ofChunk.values.release()
	f.ofPage.values.release()
}
