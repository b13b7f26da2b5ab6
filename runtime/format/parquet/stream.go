package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/readahead"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// Some writers put all of a column chunk in one page. Fresh memory for the whole of a long
// one would cost half as much as decompressing it, and be out of the cache when it is read.
const (
	leastStreamedBytes = 16 << 20
	streamStep         = 256 << 10
	streamSteps        = 4         // that are decompressed ahead, on another core if one is idle
	maxStreamWindow    = 128 << 20 // that of zstd's highest level
)

// A pageStream decompresses a long page of plain byte arrays as they are read.
type pageStream struct {
	codec  format.CompressionCodec
	in     io.ReadCloser
	unread int
	window []byte // padded
}

func (c *pageDecoder) isStreamed(h *pageHeader) bool {
	from, codec := c.conversion.from, c.chunk.codec
	return h.size >= leastStreamedBytes && !h.hasChecksum && h.kind == format.DataPage && h.encoding == format.Plain && from.physical == format.ByteArray &&
		(codec == format.Zstd || codec == format.Gzip) &&
		(from.definition == 0 || h.definitionEncoding == format.RLE) && (from.repetition == 0 || h.repetitionEncoding == format.RLE)
}

// startStream starts the page with just its levels in memory.
func (c *pageDecoder) startStream(h *pageHeader) (err error) {
	s := &pageStream{codec: c.chunk.codec, unread: h.size}
	c.page.stream = s
	if err := s.open(bufio.NewReaderSize(io.NewSectionReader(c.pages.in, h.body, int64(h.storedSize)), streamStep)); err != nil {
		return s.explain(err)
	}
	for _, highest := range [...]uint8{c.conversion.from.repetition, c.conversion.from.definition} {
		if start := len(s.window); highest > 0 && err == nil {
			if err = s.fill(start + 4); err == nil {
				err = s.fill(start + 4 + int(min(binary.LittleEndian.Uint32(s.window[start:]), maxPageBytes)))
			}
		}
	}
	if err != nil {
		return err
	}
	levels := s.window
	s.window = nil
	return c.startPage(h, levels)
}

func (s *pageStream) open(stored io.Reader) (err error) {
	var decoder io.ReadCloser
	if s.codec == format.Gzip {
		decoder, err = gzip.NewReader(stored)
	} else {
		var z *zstd.Decoder
		z, err = zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(maxStreamWindow))
		decoder = z.IOReadCloser()
	}
	if err == nil {
		s.in, err = readahead.NewReadCloserSize(decoder, streamSteps, streamStep)
	}
	return err
}

func (s *pageStream) explain(err error) error {
	return fmt.Errorf("cannot decompress %s page: %w", s.codec, err)
}

// fill reads until the window has size bytes. It takes memory only for those that come.
func (s *pageStream) fill(size int) error {
	if size-len(s.window) > s.unread {
		return errShortPage
	}
	for len(s.window) < size {
		start, n := len(s.window), min(size-len(s.window), streamStep)
		s.window, s.unread = mem.Grow(s.window, n+padding)[:start+n], s.unread-n
		if _, err := io.ReadFull(s.in, s.window[start:]); err != nil {
			return s.explain(err)
		}
		if s.unread == 0 { // reading on to the end is what verifies the stream's checksum
			if _, err := io.ReadFull(s.in, make([]byte, 1)); !errors.Is(err, io.EOF) {
				return s.explain(cmp.Or(err, errNoRoom))
			}
		}
	}
	return nil
}

// streamedArrays is plainArrays from the stream. The decoder's data are what is left of the window.
func (d *valueDecoder) streamedArrays(n int) (column.Strings, error) {
	s, starts, ends := d.stream, sized[uint32](&d.starts, n), sized[uint32](&d.ends, n)
	s.window = append(s.window[:0], d.data...)
	var at uint64
	for done, walked := 0, 0; ; done += walked {
		if done == n && at <= uint64(len(s.window)) {
			d.data = s.window[at:]
			return column.Strings{Data: s.window[:at], Starts: starts, Ends: ends}, nil
		}
		if at+4 > uint64(len(s.window)) {
			if s.unread == 0 {
				return column.Strings{}, errShortPage
			}
			if err := s.fill(len(s.window) + min(streamStep, s.unread)); err != nil {
				return column.Strings{}, err
			}
		}
		walked, at = walkArrays(starts[done:], ends[done:], s.window, at)
	}
}

func (d *valueDecoder) endStream() {
	if d.stream != nil && d.stream.in != nil {
		_ = d.stream.in.Close() // Read has reported all that was wrong with the bytes it gave
	}
	d.stream = nil
}
