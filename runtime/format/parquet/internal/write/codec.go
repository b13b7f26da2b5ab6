package write

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// A codec is a way to compress pages.
type codec struct {
	id             format.CompressionCodec
	level, highest int // both zero if it has no levels
}

func parseCodec(name, level string) (c codec, err error) {
	switch strings.ToLower(name) {
	case "uncompressed", "none":
		c.id = format.Uncompressed
	case "snappy":
		c.id = format.Snappy
	case "lz4", "lz4_raw":
		c.id = format.Lz4Raw
	case "zstd":
		c = codec{format.Zstd, 3, 22}
	case "gzip":
		c = codec{format.Gzip, 6, gzip.BestCompression}
	case "brotli":
		c = codec{format.Brotli, 4, brotli.BestCompression}
	default:
		return c, fmt.Errorf("compression is %q; want snappy, zstd, gzip, brotli, lz4 or none", name)
	}
	if level == "" {
		return c, nil
	}
	if c.highest == 0 {
		return c, fmt.Errorf("compression %s has no compression_level", name)
	}
	if c.level, err = strconv.Atoi(level); err != nil || c.level < 1 || c.level > c.highest {
		return c, fmt.Errorf("compression_level is %q; want 1 to %d for %s", level, c.highest, name)
	}
	return c, nil
}

func (c codec) compresses() bool { return c.id != format.Uncompressed }

// A compressor keeps the memory of a codec from one page to the next.
type compressor struct {
	codec
	stored []byte
	zstd   *zstd.Encoder
	stream interface {
		io.WriteCloser
		Reset(io.Writer)
	}
}

// compress returns bytes that are valid until its next call.
func (c *compressor) compress(page []byte) (stored []byte, err error) {
	switch c.id {
	case format.Uncompressed:
		return page, nil
	case format.Snappy:
		c.stored = s2.EncodeSnappy(c.room(s2.MaxEncodedLen(len(page))), page)
	case format.Lz4Raw:
		// Each starts afresh, since what an earlier page left in its table would change the bytes.
		n, err := new(lz4.Compressor).CompressBlock(page, c.room(lz4.CompressBlockBound(len(page))))
		return c.stored[:n], err
	case format.Zstd:
		if c.zstd == nil {
			level := zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(c.level))
			if c.zstd, err = zstd.NewWriter(nil, level, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true), zstd.WithWindowSize(1<<20)); err != nil {
				return nil, err
			}
		}
		c.stored = c.zstd.EncodeAll(page, c.stored[:0])
	default:
		err = c.compressStream(page)
	}
	return c.stored, err
}

func (c *compressor) room(n int) []byte {
	c.stored = slices.Grow(c.stored[:0], n)[:n]
	return c.stored
}

func (c *compressor) compressStream(page []byte) (err error) {
	out := bytes.NewBuffer(c.stored[:0])
	switch {
	case c.stream != nil:
		c.stream.Reset(out)
	case c.id == format.Brotli:
		c.stream = brotli.NewWriterLevel(out, c.level)
	default:
		c.stream, err = gzip.NewWriterLevel(out, c.level)
	}
	if err == nil {
		_, err = c.stream.Write(page)
	}
	if err == nil {
		err = c.stream.Close()
	}
	c.stored = out.Bytes()
	return err
}
