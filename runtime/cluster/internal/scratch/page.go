package scratch

import (
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

const pageBytes = 64 << 10

// A page is pageBytes of the sections, or the rest of them. Rows are mostly small numbers in
// wide words, and a byte costs far more to send than to compress.
type page struct {
	End        int64 // in the copy
	Sum        uint32
	Compressed bool
}

// These fail only for bad options.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithWindowSize(pageBytes))
		return e
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return d
	})
)

// compress returns the page that follows an offset, and its bytes, which may lie in spare.
func compress(data []byte, offset int64, spare []byte) (page, []byte) {
	stored := compressor().EncodeAll(data, spare[:0])
	gains := len(stored) < len(data)-len(data)/8
	if !gains {
		stored = data
	}
	return page{offset + int64(len(stored)), uint32(xxh3.Hash(stored)), gains}, stored
}

// offsetOf returns where a page starts in the copy, or the tail does.
func (t *tail) offsetOf(page int64) int64 {
	if page == 0 {
		return 0
	}
	return t.Pages[page-1].End
}

// expand returns the sections in some pages, given their bytes.
func (t *tail) expand(first, end int64, stored []byte) (data []byte, err error) {
	if end-first > 1 {
		data = slices.Grow(data, int(end-first)*pageBytes+16) // with room to spare, the decoder is quicker
	}
	for i, base := first, t.offsetOf(first); i < end && err == nil; i++ {
		switch own := stored[t.offsetOf(i)-base : t.Pages[i].End-base]; {
		case uint32(xxh3.Hash(own)) != t.Pages[i].Sum:
			err = errBadCopy
		case t.Pages[i].Compressed:
			data, err = decompressor().DecodeAll(own, data)
		default:
			data = append(data, own...)
		}
	}
	return data, err
}
