package parquet

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/bitpack"
)

const maxDeltaBlock = 1 << 24 // values; writers use a few hundred

var errBadDelta = errors.New("damaged page: bad delta encoding")

// A deltaDecoder reads DELTA_BINARY_PACKED integers, any number at a time.
type deltaDecoder struct {
	data          []byte // from the next miniblock or block on; padded
	miniblocks    int    // in a block
	miniblockSize int
	left          int   // values in all
	last          int64 // the value last given, or the first if none was
	started       bool

	minDelta int64
	widths   []byte // of the block's later miniblocks
	width    int
	packed   []byte // the current miniblock
	unread   int    // of its values
}

// newDeltaDecoder reads the header of a stream of at most limit values.
func newDeltaDecoder(data []byte, limit int) (deltaDecoder, error) {
	if len(data) == 0 { // a page of NULLs alone
		return deltaDecoder{data: data}, nil
	}
	var header [3]uint64
	for i := range header {
		v, n := binary.Uvarint(data)
		if n <= 0 {
			return deltaDecoder{}, errBadDelta
		}
		header[i], data = v, data[n:]
	}
	block, miniblocks, count := header[0], header[1], header[2]
	first, n := binary.Varint(data)
	if n <= 0 || block > maxDeltaBlock || miniblocks == 0 || miniblocks > block || block%(8*miniblocks) != 0 || count > uint64(limit) {
		return deltaDecoder{}, errBadDelta
	}
	return deltaDecoder{
		data: data[n:], miniblocks: int(miniblocks), miniblockSize: int(block / miniblocks),
		left: int(count), last: first,
	}, nil
}

func (d *deltaDecoder) startMiniblock() error {
	if len(d.widths) == 0 {
		var n int
		if d.minDelta, n = binary.Varint(d.data); n <= 0 || d.miniblocks > len(d.data)-n {
			return errBadDelta
		}
		d.widths, d.data = d.data[n:n+d.miniblocks], d.data[n+d.miniblocks:]
	}
	d.width, d.widths = int(d.widths[0]), d.widths[1:]
	// Some writers leave out the unused end of the last miniblock.
	if d.width > 64 || (min(d.miniblockSize, d.left)*d.width+7)/8 > len(d.data) {
		return errBadDelta
	}
	size := min(d.miniblockSize/8*d.width, len(d.data))
	d.packed, d.data, d.unread = d.data[:size], d.data[size:], d.miniblockSize
	return nil
}

// read fills dst. Sums wrap, so a 32-bit column is right in the low half of each.
func (d *deltaDecoder) read(dst []int64) error {
	if len(dst) > d.left {
		return errShortPage
	}
	if !d.started && len(dst) > 0 {
		dst[0], d.started = d.last, true
		dst, d.left = dst[1:], d.left-1
	}
	for len(dst) > 0 {
		if d.unread == 0 {
			if err := d.startMiniblock(); err != nil {
				return err
			}
		}
		n, done := min(len(dst), d.unread), d.miniblockSize-d.unread
		src := d.packed[done/8*d.width:]
		if skip := done % 8; skip == 0 {
			unpackDeltas(dst[:n], src, d.width)
		} else {
			var group [8]int64
			n = min(n, 8-skip)
			unpackDeltas(group[:skip+n], src, d.width)
			copy(dst[:n], group[skip:])
		}
		last, minDelta := d.last, d.minDelta
		for i, delta := range dst[:n] {
			last += minDelta + delta
			dst[i] = last
		}
		d.last, d.unread, d.left, dst = last, d.unread-n, d.left-n, dst[n:]
	}
	return nil
}

func unpackDeltas(dst []int64, src []byte, width int) {
	if width == 0 {
		clear(dst)
		return
	}
	bitpack.Unpack(dst, src, uint(width))
}

// rest returns the bytes after the stream, of which nothing may have been read.
func (d deltaDecoder) rest() ([]byte, error) {
	for d.left--; d.left > 0; d.left -= d.miniblockSize {
		if err := d.startMiniblock(); err != nil {
			return nil, err
		}
	}
	return d.data, nil
}
