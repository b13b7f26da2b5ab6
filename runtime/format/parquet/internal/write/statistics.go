package write

import (
	"bytes"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// maxEndBytes is the longest string that is worth keeping as a least or greatest value.
const maxEndBytes = 256

func (c *chunk) statistics() format.Statistics {
	s := format.Statistics{NullCount: int64(c.at.entries - c.at.values)}
	plain := c.plain
	if c.dictionary.whole {
		plain = c.dictionary.plain
	}
	if len(plain) > 0 {
		if least, most := c.ends(plain); max(len(least), len(most)) <= maxEndBytes {
			s.MinValue, s.MaxValue = bytes.Clone(least), bytes.Clone(most)
		}
	}
	return s
}

// ends returns the least and the greatest of some plain values, or nil if they have no order.
func (l *leaf) ends(plain []byte) (least, most []byte) {
	switch unsigned := (value.Type{Kind: l.kind}).IsUnsigned(); {
	case l.kind == value.Interval:
		return nil, nil
	case l.physical == format.Boolean:
		return numberEnds[uint8](plain)
	case l.physical == format.Int32 && unsigned:
		return numberEnds[uint32](plain)
	case l.physical == format.Int32:
		return numberEnds[int32](plain)
	case l.physical == format.Int64 && unsigned:
		return numberEnds[uint64](plain)
	case l.physical == format.Int64:
		return bytesOfEnds(kernel.Extremes(mem.View[int64](plain)))
	case l.physical == format.Float:
		return floatEnds[float32](plain)
	case l.physical == format.Double:
		return floatEnds[float64](plain)
	case l.kind == value.Decimal:
		return arrayEnds(plain, l.width, 0x80)
	}
	return arrayEnds(plain, l.width, 0)
}

func bytesOfEnds[T any](least, most T) (_, _ []byte) {
	return mem.Bytes([]T{least}), mem.Bytes([]T{most})
}

func numberEnds[T uint8 | int32 | uint32 | uint64](plain []byte) (least, most []byte) {
	return bytesOfEnds(slices.Min(mem.View[T](plain)), slices.Max(mem.View[T](plain)))
}

// floatEnds gives none if there is a NaN. The format would have it left out, and readers
// that sort it highest would then skip rows that they need.
func floatEnds[T float32 | float64](plain []byte) (_, _ []byte) {
	values := mem.View[T](plain)
	least, most := values[0], values[0]
	for _, v := range values {
		switch {
		case v < least:
			least = v
		case v > most:
			most = v
		case math.IsNaN(float64(v)):
			return nil, nil
		}
	}
	if least == 0 { // the format wants the signs that take in both zeros
		least = T(math.Copysign(0, -1))
	}
	if most == 0 {
		most = 0
	}
	return bytesOfEnds(least, most)
}

// arrayEnds compares bytes, after flipping the given sign bit of the first.
func arrayEnds(plain []byte, width int, sign byte) (least, most []byte) {
	less := func(a, b []byte) bool {
		if len(a) > 0 && len(b) > 0 && a[0] != b[0] {
			return a[0]^sign < b[0]^sign
		}
		return bytes.Compare(a, b) < 0
	}
	least, plain = cutValue(plain, width)
	for most = least; len(plain) > 0; {
		var v []byte
		if v, plain = cutValue(plain, width); less(v, least) {
			least = v
		} else if less(most, v) {
			most = v
		}
	}
	return least, most
}
