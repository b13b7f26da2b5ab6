package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// usualPageBytes is a size that any page is believed to have, if it says so.
const usualPageBytes = 2 << 20

const maxSnappyRatio = 32

// errNoRoom says that the data go on past the end of the space given for them.
var errNoRoom = errors.New("it is longer than its header says")

// decompress expands src, which claims to hold size bytes, into space.
func decompress(codec format.CompressionCodec, space *buffer, src []byte, size int) ([]byte, error) {
	if size == 0 { // some writers compress nothing to nothing, which no codec accepts
		return space.bytes(0), nil
	}
	// A damaged header can claim any size. Snappy and LZ4 cannot expand beyond these
	// ratios; the other codecs get more room only once they have filled what they had.
	ratio := int64(maxSnappyRatio)
	if codec == format.Lz4 || codec == format.Lz4Raw {
		ratio = 256
	}
	room := int(min(int64(size), max(ratio*int64(len(src)), usualPageBytes)))
	for ; ; room = int(min(int64(size), 4*int64(room))) {
		dst := space.bytes(room)
		n, err := expand(codec, dst[:room:room], src)
		switch {
		case errors.Is(err, errNoRoom) && room < size:
			continue
		case err != nil:
			return nil, fmt.Errorf("cannot decompress %s page: %w", codec, err)
		case n != size:
			return nil, fmt.Errorf("damaged page: it holds %d bytes, not %d", n, size)
		}
		return dst, nil
	}
}

func expand(codec format.CompressionCodec, dst, src []byte) (int, error) {
	switch codec {
	case format.Uncompressed:
		copy(dst, src)
		return len(src), nil
	case format.Snappy:
		if n, err := s2.DecodedLen(src); err != nil || n != len(dst) {
			return 0, s2.ErrCorrupt
		}
		out, err := s2.Decode(dst, src)
		return len(out), err
	case format.Zstd:
		return expandZstd(dst, src)
	case format.Gzip:
		return expandStream[gzip.Reader](&gzipReaders, dst, src)
	case format.Brotli:
		return expandStream[brotli.Reader](&brotliReaders, dst, src)
	case format.Lz4:
		// Writers disagreed on whether this codec has Hadoop's framing.
		if expandHadoopLZ4(dst, src) {
			return len(dst), nil
		}
		fallthrough
	case format.Lz4Raw:
		return lz4.UncompressBlock(src, dst)
	}
	return 0, errors.New("the codec is not supported")
}

var zstdDecoders, gzipReaders, brotliReaders sync.Pool

func expandZstd(dst, src []byte) (int, error) {
	d, ok := zstdDecoders.Get().(*zstd.Decoder)
	if !ok {
		var err error
		if d, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return 0, err
		}
	}
	defer zstdDecoders.Put(d)
	out, err := d.DecodeAll(src, dst[:0])
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded), len(out) > len(dst):
		return 0, errNoRoom
	case len(out) > 0 && &out[0] != &dst[0]:
		copy(dst, out)
	}
	return len(out), err
}

type streamDecoder[T any] interface {
	*T
	io.Reader
	Reset(io.Reader) error
}

func expandStream[T any, D streamDecoder[T]](pool *sync.Pool, dst, src []byte) (int, error) {
	type stream struct {
		decoder T
		in      bytes.Reader
		beyond  [1]byte
	}
	s, ok := pool.Get().(*stream)
	if !ok {
		s = new(stream)
	}
	s.in.Reset(src)
	d := D(&s.decoder)
	if err := d.Reset(&s.in); err != nil {
		return 0, err
	}
	if _, err := io.ReadFull(d, dst); err != nil {
		return 0, err
	}
	// Reading on to the end is what verifies the stream's checksum.
	switch _, err := io.ReadFull(d, s.beyond[:]); {
	case err == nil:
		return 0, errNoRoom
	case !errors.Is(err, io.EOF):
		return 0, err
	}
	pool.Put(s) // only after a clean end, which leaves no input behind in it
	return len(dst), nil
}

// expandHadoopLZ4 reports whether src is in Hadoop's framing and fills dst. A
// frame is its expanded size and then blocks, each after its compressed size.
func expandHadoopLZ4(dst, src []byte) bool {
	for len(src) >= 4 {
		size := binary.BigEndian.Uint32(src)
		if src = src[4:]; int64(size) > int64(len(dst)) {
			return false
		}
		frame := dst[:size]
		for dst = dst[size:]; len(frame) > 0; {
			if len(src) < 4 || int64(binary.BigEndian.Uint32(src)) > int64(len(src)-4) {
				return false
			}
			end := 4 + binary.BigEndian.Uint32(src)
			n, err := lz4.UncompressBlock(src[4:end], frame)
			if err != nil {
				return false
			}
			src, frame = src[end:], frame[n:]
		}
	}
	return len(src) == 0 && len(dst) == 0
}
