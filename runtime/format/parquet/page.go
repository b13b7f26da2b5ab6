package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/format/parquet/internal/write"
)

const (
	maxPageBytes   = write.MaxPageBytes
	maxHeaderBytes = 16 << 20 // a header's statistics may hold whole values
	headerGuess    = 256
	minReadBytes   = 4 << 10
)

var (
	errShortPage      = errors.New("damaged page: its data end early")
	errPagesEnd       = errors.New("damaged column: its pages end before its rows do")
	errLateDictionary = errors.New("damaged column: an unexpected dictionary page")
)

// A pageHeader is the format's three kinds of header in one.
type pageHeader struct {
	kind             format.PageType
	body             int64 // its offset in the file
	size, storedSize int   // of the body, after and before decompression
	hasChecksum      bool
	checksum         uint32
	count            int // of values, NULLs included
	encoding         format.Encoding
	statistics       []byte

	definitionEncoding, repetitionEncoding format.Encoding // version 1

	repetitionBytes, definitionBytes int // version 2, where levels are never compressed
	uncompressed                     bool
}

func (h *pageHeader) holdsRows() bool {
	return h.kind == format.DataPage || h.kind == format.DataPageV2
}

func (h *pageHeader) isCoded() bool {
	return h.encoding == format.RLEDictionary || h.encoding == plainDictionary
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
			h.definitionEncoding = format.Encoding(d.count())
		case id == 4 && h.kind == format.DataPage:
			h.repetitionEncoding = format.Encoding(d.count())
		case id == 5 && v2:
			h.definitionBytes = d.count()
		case id == 6 && v2:
			h.repetitionBytes = d.count()
		case id == 7 && v2:
			h.uncompressed = !d.bool()
		case id == 5, id == 8 && v2:
			h.statistics = d.encoded()
		}
	}
}

// A pageReader reads the pages of a chunk through a window that holds one large
// page or several small ones. What it returns is valid until its next call.
type pageReader struct {
	in     io.ReaderAt
	end    int64 // of the chunk
	window []byte
	offset int64 // of the window
	space  buffer
	thrift thriftDecoder
}

func (p *pageReader) start(in io.ReaderAt, chunk extent) {
	p.in, p.end, p.window = in, chunk.offset+chunk.size, nil
}

// header has to find the header's length by trial, since nothing records it.
func (p *pageReader) header(offset int64) (pageHeader, error) {
	if offset >= p.end {
		return pageHeader{}, errPagesEnd
	}
	for guess := headerGuess; ; {
		data, err := p.read(offset, guess)
		if err != nil {
			return pageHeader{}, err
		}
		d := &p.thrift
		d.reset(data)
		h := decodePageHeader(d)
		h.body = offset + int64(d.in.BytesRead())
		switch {
		case errors.Is(d.err, io.ErrUnexpectedEOF) && offset+int64(len(data)) < p.end && guess < maxHeaderBytes:
			guess = min(4*len(data), maxHeaderBytes)
		case d.err != nil:
			return h, fmt.Errorf("damaged page header: %w", d.err)
		case int64(h.storedSize) > p.end-h.body:
			return h, errors.New("damaged page: it runs past the end of its column")
		case max(h.size, h.storedSize) > maxPageBytes:
			return h, fmt.Errorf("a page has %d bytes; the limit is %d", max(h.size, h.storedSize), maxPageBytes)
		default:
			return h, nil
		}
	}
}

// page returns a page as it is stored.
func (p *pageReader) page(offset int64) (h pageHeader, body []byte, err error) {
	if h, err = p.header(offset); err == nil {
		body, err = p.read(h.body, h.storedSize)
	}
	if err != nil {
		return h, nil, err
	}
	if body = body[:h.storedSize]; h.hasChecksum && crc32.ChecksumIEEE(body) != h.checksum {
		return h, nil, errors.New("damaged page: its checksum does not match")
	}
	return h, body, nil
}

// read returns at least n bytes from the offset on, or all to the end of the chunk. It
// reads a little further, to take the next header along.
func (p *pageReader) read(offset int64, n int) ([]byte, error) {
	if offset < p.offset || min(offset+int64(n), p.end) > p.offset+int64(len(p.window)) {
		p.offset, p.window = offset, p.space.bytes(int(min(int64(max(n+headerGuess, minReadBytes)), p.end-offset)))
		if err := readAt(p.in, p.window, offset); err != nil {
			return nil, err
		}
	}
	return p.window[offset-p.offset:], nil
}
