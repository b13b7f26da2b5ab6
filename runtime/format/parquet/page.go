package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"
)

const (
	maxPageBytes   = 1 << 30
	maxHeaderBytes = 16 << 20 // a header's statistics may hold whole values
	headerGuess    = 256
	minReadBytes   = 64 << 10
)

var errShortPage = errors.New("damaged page: its data end early")

// A pageHeader is the format's three kinds of header in one.
type pageHeader struct {
	kind             format.PageType
	size, storedSize int // of the body, after and before decompression
	hasChecksum      bool
	checksum         uint32
	count            int // of values, NULLs included
	encoding         format.Encoding

	levelEncoding format.Encoding // version 1

	repetitionBytes, definitionBytes int // version 2, where levels are never compressed
	uncompressed                     bool
}

func decodePageHeader(d *thriftDecoder) pageHeader {
	h := pageHeader{kind: -1, count: -1}
	for id := range d.fields() {
		switch id {
		case 1:
			h.kind = format.PageType(d.count())
		case 2:
			h.size = d.count()
		case 3:
			h.storedSize = d.count()
		case 4:
			h.checksum, h.hasChecksum = uint32(d.int64()), true
		case 5, 7, 8:
			h.decodeDetails(d, id == 8)
		}
	}
	if h.kind < 0 || h.count < 0 && h.kind != format.IndexPage {
		d.fail(errors.New("a field is missing"))
	}
	return h
}

func (h *pageHeader) decodeDetails(d *thriftDecoder, v2 bool) {
	for id := range d.fields() {
		switch {
		case id == 1:
			h.count = d.count()
		case id == 2 && !v2, id == 4 && v2:
			h.encoding = format.Encoding(d.count())
		case id == 3 && h.kind == format.DataPage:
			h.levelEncoding = format.Encoding(d.count())
		case id == 5 && v2:
			h.definitionBytes = d.count()
		case id == 6 && v2:
			h.repetitionBytes = d.count()
		case id == 7 && v2:
			h.uncompressed = !d.bool()
		}
	}
}

// A pageReader reads the pages of a chunk through a window that holds one large
// page or several small ones.
type pageReader struct {
	in          io.ReaderAt
	offset, end int64  // of what is still to be read from the file
	window      []byte // read and not yet used
	space       buffer
	thrift      thriftDecoder
}

func (p *pageReader) start(in io.ReaderAt, c chunk) {
	p.in, p.offset, p.end, p.window = in, c.offset, c.offset+c.size, nil
}

// next returns the next page as it is stored, valid until the next call.
func (p *pageReader) next() (pageHeader, []byte, error) {
	h, err := p.header()
	switch {
	case err != nil:
		return h, nil, err
	case int64(h.storedSize) > p.remaining():
		return h, nil, errors.New("damaged page: it runs past the end of its column")
	case max(h.size, h.storedSize) > maxPageBytes:
		return h, nil, fmt.Errorf("a page has %d bytes; the limit is %d", max(h.size, h.storedSize), maxPageBytes)
	}
	if err := p.fill(h.storedSize); err != nil {
		return h, nil, err
	}
	body := p.window[:h.storedSize]
	p.window = p.window[h.storedSize:]
	if h.hasChecksum && crc32.ChecksumIEEE(body) != h.checksum {
		return h, nil, errors.New("damaged page: its checksum does not match")
	}
	return h, body, nil
}

func (p *pageReader) remaining() int64 { return int64(len(p.window)) + p.end - p.offset }

// header has to find the header's length by trial, since nothing records it.
func (p *pageReader) header() (pageHeader, error) {
	if p.remaining() == 0 {
		return pageHeader{}, errors.New("damaged column: its pages end before its rows do")
	}
	for guess := headerGuess; ; guess = min(4*len(p.window), maxHeaderBytes) {
		if err := p.fill(guess); err != nil {
			return pageHeader{}, err
		}
		d := &p.thrift
		d.reset(p.window)
		h := decodePageHeader(d)
		if d.err == nil {
			p.window = p.window[d.in.BytesRead():]
			return h, nil
		}
		if !errors.Is(d.err, io.ErrUnexpectedEOF) || p.offset == p.end || guess == maxHeaderBytes {
			return h, fmt.Errorf("damaged page header: %w", d.err)
		}
	}
}

// fill extends the window to n bytes, or to the end of the chunk. It reads a
// little further, to take the next header along.
func (p *pageReader) fill(n int) error {
	if len(p.window) >= n || p.offset == p.end {
		return nil
	}
	var space buffer // another one, since growing the old would lose the window
	window := space.bytes(int(min(int64(max(n+headerGuess, minReadBytes)), p.remaining())))
	fresh := window[copy(window, p.window):]
	p.space.release()
	p.space, p.window = space, window
	err := readAt(p.in, fresh, p.offset)
	p.offset += int64(len(fresh))
	return err
}
