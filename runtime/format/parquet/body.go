package parquet

import (
	"fmt"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// A body is the memory in which a page is decompressed. Where the codec allows, that
// happens only as far as the page is read, and just before, which finds it in the cache.
type body struct {
	space   buffer
	snappy  kernel.Snappy
	size    int
	missing int // bytes at the end that are not yet there
}

// open returns the page. No part of it may be read before it is filled, and none
// changed before all is. Until then src must stay as it is.
func (b *body) open(codec format.CompressionCodec, src []byte, size int) ([]byte, error) {
	b.size, b.missing = size, 0
	if codec != format.Snappy || !kernel.SnappyIsVectorised() || size == 0 || int64(size) > maxSnappyRatio*int64(len(src)) {
		return decompress(codec, &b.space, src, size)
	}
	page := b.space.bytes(size)
	if b.missing = size; !b.snappy.Start(page, src) {
		return nil, errBadSnappy
	}
	return page, nil
}

var errBadSnappy = fmt.Errorf("cannot decompress %s page: %w", format.Snappy, s2.ErrCorrupt)

// fill makes sure of the first n bytes of rest, which is the end of the page, or of all
// if it has fewer.
func (b *body) fill(rest []byte, n int) error {
	after := max(len(rest)-n, 0)
	if b.missing <= after {
		return nil
	}
	written, ok := b.snappy.Expand(b.size - after)
	if b.missing = b.size - written; !ok {
		return errBadSnappy
	}
	return nil
}

// filled returns the part of rest that may be read.
func (b *body) filled(rest []byte) []byte { return rest[:len(rest)-b.missing] }
