package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// cutLevels splits the definition levels from the front of a version 1 page.
func cutLevels(h *pageHeader, data []byte) (hybridDecoder, []byte, error) {
	switch h.levelEncoding {
	case format.RLE:
		if levels, rest, ok := cutLengthPrefixed(data); ok {
			return newHybridDecoder(levels, 1), rest, nil
		}
	case format.BitPacked:
		if n := (uint(h.count) + 7) / 8; n <= uint(len(data)) {
			for i, b := range data[:n] {
				data[i] = bits.Reverse8(b) // this encoding alone begins at the top bit
			}
			return newBitDecoder(data[:n]), data[n:], nil
		}
	}
	return hybridDecoder{}, nil, errors.New("damaged page: bad definition levels")
}

// fillLevels decompresses the levels at the front of a version 1 page.
func (b *body) fillLevels(h *pageHeader, data []byte) error {
	if len(data) < 4 || h.levelEncoding != format.RLE {
		return b.fill(data, len(data))
	}
	if err := b.fill(data, 4); err != nil {
		return err
	}
	return b.fill(data, 4+int(min(binary.LittleEndian.Uint32(data), maxPageBytes)))
}

// readNulls returns which of the next rows are NULL, or nil if none is, and how many are not.
func (c *columnReader) readNulls(rows int) ([]bool, int, error) {
	if !c.conversion.from.optional {
		return nil, rows, nil
	}
	if err := c.levels.startRun(); err != nil || c.levels.skipRun(1, rows) {
		return nil, rows, err
	}
	levels := c.nulls.bytes(rows)
	if err := readHybrid(&c.levels, levels); err != nil {
		return nil, 0, err
	}
	present := bytes.Count(levels, []byte{1})
	if present == rows {
		return nil, rows, nil
	}
	whole, _ := words(levels[:rows+7]) // into the padding
	for i := range whole {
		whole[i] ^= lanes[uint8]()
	}
	return unsafecast.Slice[bool](levels), present, nil
}

// fillNulls gives each NULL row a position among the values of v.
func (c *columnReader) fillNulls(v *column.Vector, nulls []bool, space, more *buffer) {
	switch c.conversion.field.Type.Layout() {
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
// It has no branch on a row's flag, which is as hard to predict as the data.
func spread[T any](space *buffer, values []T, nulls []bool) []T {
	out := sized[T](space, len(nulls))
	flags := unsafecast.Slice[uint8](nulls)
	var choice [2]T
	i := 0
	for next := 0; next < len(values); i++ {
		choice[0] = values[next]
		out[i] = choice[flags[i]&1]
		next += int(flags[i] ^ 1)
	}
	clear(out[i:])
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
