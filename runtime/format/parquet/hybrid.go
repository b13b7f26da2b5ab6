package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// A code is a dictionary index, a definition level or a boolean.
type code interface{ uint8 | uint16 | uint32 }

// A hybridDecoder reads the encoding that mixes runs of one value with runs of
// bit-packed values. It stops and resumes at any value, so a page of any length
// needs no more memory than a batch.
type hybridDecoder struct {
	data  []byte // from the next run on; padded
	width int

	left     int    // values in the current run
	repeated uint32 // its value, unless it is packed
	packed   []byte // from its current group of eight on
	skip     int    // values of that group that were read
}

func newHybridDecoder(data []byte, width int) hybridDecoder {
	return hybridDecoder{data: data, width: width}
}

// newBitDecoder reads data as a single packed run of bits.
func newBitDecoder(data []byte) hybridDecoder {
	return hybridDecoder{width: 1, packed: data, left: int(min(8*int64(len(data)), math.MaxInt32))}
}

// startRun makes sure that the current run has values left.
func (h *hybridDecoder) startRun() error {
	for h.left == 0 {
		header, n := binary.Uvarint(h.data)
		if n <= 0 || header > math.MaxUint32 {
			return errShortPage
		}
		h.data, h.packed, h.skip, h.repeated = h.data[n:], nil, 0, 0
		count := int64(header >> 1)
		switch size := (h.width + 7) / 8; {
		case header&1 == 0:
			if size > len(h.data) {
				return errShortPage
			}
			for i, b := range h.data[:size] {
				h.repeated |= uint32(b) << (8 * i)
			}
			if uint64(h.repeated)>>h.width != 0 {
				return errors.New("damaged page: a value is wider than its encoding")
			}
			h.data = h.data[size:]
		case h.width == 0:
			count *= 8
		default:
			// Some writers leave out the unused end of the last run.
			stored := min(count*int64(h.width), int64(len(h.data)))
			h.packed, h.data = h.data[:stored], h.data[stored:]
			count = 8 * stored / int64(h.width)
		}
		h.left = int(min(count, math.MaxInt32))
	}
	return nil
}

// skipRun passes over the next n values if a single run shows them all to be v.
func (h *hybridDecoder) skipRun(v uint32, n int) bool {
	if h.packed != nil || h.repeated != v || h.left < n {
		return false
	}
	h.left -= n
	return true
}

// pass passes over the next n values.
func (h *hybridDecoder) pass(n int) error {
	for n > 0 {
		if err := h.startRun(); err != nil {
			return err
		}
		step := min(h.left, n)
		if h.packed != nil {
			h.packed, h.skip = h.packed[(h.skip+step)/8*h.width:], (h.skip+step)%8
		}
		h.left, n = h.left-step, n-step
	}
	return nil
}

// readHybrid fills dst, whose elements must be at least as wide as the values.
func readHybrid[T code](h *hybridDecoder, dst []T) error {
	for len(dst) > 0 {
		if err := h.startRun(); err != nil {
			return err
		}
		n := min(h.left, len(dst))
		switch {
		case h.packed == nil:
			fill(dst[:n], T(h.repeated))
		case h.skip == 0 && n >= 8:
			n &^= 7
			unpack(dst[:n], h.packed, h.width)
			h.packed = h.packed[n/8*h.width:]
		default:
			var group [8]T
			unpack(group[:], h.packed, h.width)
			n = copy(dst[:n], group[h.skip:])
			if h.skip += n; h.skip == 8 {
				h.packed, h.skip = h.packed[h.width:], 0
			}
		}
		h.left -= n
		dst = dst[n:]
	}
	return nil
}

// readCodes fills dst with indexes into a dictionary of the given size.
func readCodes[T code](h *hybridDecoder, dst []T, size int, scratch *buffer) error {
	if h.width > 8*int(unsafe.Sizeof(dst[0])) { // the writer used more bits than it needed
		wide := sized[uint32](scratch, len(dst))
		err := readCodes(h, wide, size, nil)
		for i, c := range wide {
			dst[i] = T(c)
		}
		return err
	}
	if err := readHybrid(h, dst); err != nil {
		return err
	}
	if int64(size) < 1<<h.width && len(dst) > 0 && int64(kernel.Highest(dst)) >= int64(size) {
		return fmt.Errorf("damaged page: it refers past the %d entries of its dictionary", size)
	}
	return nil
}

// lanes returns a word with 1 in each of its parts of type T.
func lanes[T code]() uint64 { return math.MaxUint64 / uint64(^T(0)) }

// words splits s into as many whole words as it holds, and the rest.
func words[T code](s []T) ([]uint64, []T) {
	whole := unsafecast.Slice[uint64](s)
	return whole, s[len(whole)*8/int(unsafe.Sizeof(s[0])):]
}

func fill[T code](dst []T, v T) {
	whole, rest := words(dst)
	for i := range whole {
		whole[i] = uint64(v) * lanes[T]()
	}
	for i := range rest {
		rest[i] = v
	}
}

// unpack fills dst, whose length is a multiple of eight, from padded src.
func unpack[T code](dst []T, src []byte, width int) {
	switch unsafe.Sizeof(dst[0]) {
	case 1:
		kernel.Unpack(unsafecast.Slice[uint8](dst), src, width)
	case 2:
		kernel.Unpack(unsafecast.Slice[uint16](dst), src, width)
	default:
		bitpack.Unpack(unsafecast.Slice[int32](dst), src, uint(width))
	}
}
