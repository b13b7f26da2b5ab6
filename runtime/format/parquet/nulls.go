package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// cutLevels splits the levels of count entries from the front of a version 1 page.
func (b *body) cutLevels(data []byte, encoding format.Encoding, count int, highest uint8) (hybridDecoder, []byte, error) {
	switch width := bits.Len8(highest); {
	case encoding == format.RLE && len(data) >= 4:
		err := b.fill(data, 4)
		if err == nil {
			err = b.fill(data, 4+int(min(binary.LittleEndian.Uint32(data), maxPageBytes)))
		}
		if runs, rest, ok := cutLengthPrefixed(data); ok || err != nil {
			return newHybridDecoder(runs, width), rest, err
		}
	case encoding == format.BitPacked:
		if n := (int64(count)*int64(width) + 7) / 8; n <= int64(len(data)) {
			err := b.fill(data, len(data))
			reverseBits(data[:n], width)
			return hybridDecoder{width: width, packed: data[:n], left: count}, data[n:], err
		}
	}
	return hybridDecoder{}, nil, errors.New("damaged page: bad levels")
}

// reverseBits turns values that are packed from the top bit down, as only the oldest
// encoding has them, into ones packed from the bottom up.
func reverseBits(packed []byte, width int) {
	for group := range slices.Chunk(packed, width) {
		var word [8]byte
		copy(word[:], group)
		in, out := binary.BigEndian.Uint64(word[:]), uint64(0)
		for i := range 8 {
			out |= in << (i * width) >> (64 - width) << (i * width)
		}
		copy(group, binary.LittleEndian.AppendUint64(word[:0], out))
	}
}

// readNulls returns which of the next rows are NULL, or nil if none is, and how many are not.
func (c *flatReader) readNulls(rows int) ([]bool, int, error) {
	highest := c.conversion.from.definition
	if highest == 0 {
		return nil, rows, nil
	}
	if err := c.definitionRuns.startRun(); err != nil || c.definitionRuns.skipRun(uint32(highest), rows) {
		return nil, rows, err
	}
	levels := c.nulls.bytes(rows)
	if err := readHybrid(&c.definitionRuns, levels); err != nil {
		return nil, 0, err
	}
	present := bytes.Count(levels, []byte{highest})
	if present == rows {
		return nil, rows, nil
	}
	const lowBits = 0x7f7f7f7f7f7f7f7f
	whole, _ := words(levels[:rows+7]) // into the padding
	for i := range whole {
		differs := whole[i] ^ uint64(highest)*lanes[uint8]()
		whole[i] = (differs | (differs&lowBits + lowBits)) >> 7 & lanes[uint8]()
	}
	return unsafecast.Slice[bool](levels), present, nil
}

// fillNulls gives each NULL row a position among the values of v.
func fillNulls(v *column.Vector, layout value.Layout, nulls []bool, space, more *buffer) {
	switch layout {
	case value.Ints:
		v.Ints = spread(space, v.Ints, nulls)
	case value.Floats:
		v.Floats = spread(space, v.Floats, nulls)
	case value.Wides:
		v.Wides = spread(space, v.Wides, nulls)
	case value.Strings:
		s := &v.Strings
		s.Starts, s.Ends = spread(space, s.Starts, nulls), spread(more, s.Ends, nulls)
		var end uint32
		for i := range nulls { // an empty string where the last one ended, so that starts ascend
			s.Starts[i] = max(s.Starts[i], end)
			end = max(s.Ends[i], end)
			s.Ends[i] = end
		}
	}
}

// spread returns values at the rows that are not NULL, and zero at the others.
// It visits only the former, 64 flags at a time, which must be padded.
func spread[T any](space *buffer, values []T, nulls []bool) []T {
	out := sized[T](space, len(nulls))
	clear(out)
	flags := unsafecast.Slice[uint8](nulls)
	for row := 0; len(values) > 0; row += 64 {
		var absent uint64
		for i := 0; i < 64 && row+i < len(flags); i += 8 {
			absent |= binary.LittleEndian.Uint64(flags[row+i:row+i+8]) & 0x0101010101010101 * 0x0102040810204080 >> 56 << i
		}
		present := ^absent
		n := min(bits.OnesCount64(present), len(values))
		for _, v := range values[:n] {
			out[row+bits.TrailingZeros64(present)] = v
			present &= present - 1
		}
		values = values[n:]
	}
	return out
}

// rowOfValue returns the row of the value that has the given index among those not NULL.
func rowOfValue(index int, nulls []bool) int {
	row := index
	for i := 0; i < len(nulls) && i <= row; i++ {
		if nulls[i] {
			row++
		}
	}
	return row
}
