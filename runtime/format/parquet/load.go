package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/value"
)

// load returns the next n values in the layout that is nearest to their storage.
// Those that already have it are not copied, and must not be changed.
func (p *pageValues) load(t *columnType, n int) (v column.Vector, err error) {
	if t.physical == format.ByteArray {
		if v.Strings, err = p.arrays(n); err != nil || t.meaning != isDecimal {
			return v, err
		}
		s := v.Strings
		return loadWideDecimals(&p.loaded, n, func(i int) []byte { return s.Data[s.Starts[i]:s.Ends[i]] })
	}
	raw, err := p.fixed(n)
	if err != nil {
		return v, err
	}
	switch space := &p.loaded; {
	case t.physical == format.Boolean:
		v.Ints = widen[uint8, int64](space, raw)
	case t.physical == format.Int32 && t.meaning == isUnsigned:
		v.Ints = widen[uint32, int64](space, raw)
	case t.physical == format.Int32:
		v.Ints = sized[int64](space, n)
		kernel.WidenSigned(v.Ints, unsafecast.Slice[int32](raw))
	case t.physical == format.Int64 && t.meaning == isUnsigned:
		v.Wides = sized[value.Int128](space, n)
		for i, x := range unsafecast.Slice[uint64](raw) {
			v.Wides[i] = value.Int128{Lo: x}
		}
	case t.physical == format.Int64:
		v.Ints = unsafecast.Slice[int64](raw)
	case t.physical == format.Int96:
		v.Ints = loadInt96(space, raw)
	case t.physical == format.Float:
		v.Floats = widen[float32, float64](space, raw)
	case t.physical == format.Double:
		v.Floats = unsafecast.Slice[float64](raw)
	case t.meaning == isFloat16:
		v.Floats = sized[float64](space, n)
		for i, x := range unsafecast.Slice[uint16](raw) {
			v.Floats[i] = float16(x)
		}
	case t.meaning == isInterval:
		v.Wides, err = loadIntervals(space, raw)
	case t.meaning == isUUID:
		v.Wides = sized[value.Int128](space, n)
		for i, id := range unsafecast.Slice[[16]byte](raw) {
			v.Wides[i] = value.UUIDOf(id)
		}
	case t.meaning == unannotated:
		v.Strings = p.fixedArrays(raw)
	case t.width <= 8:
		v.Ints = sized[int64](space, n)
		for i := range v.Ints { // the last load ends in the padding
			v.Ints[i] = int64(binary.BigEndian.Uint64(raw[i*t.width:][:8])) >> ((64 - 8*t.width) & 63)
		}
	default:
		return loadWideDecimals(space, n, func(i int) []byte { return raw[i*t.width:][:t.width] })
	}
	return v, err
}

func widen[From uint8 | uint32 | float32, To int64 | float64](space *buffer, raw []byte) []To {
	in := unsafecast.Slice[From](raw)
	out := sized[To](space, len(in))[:len(in)]
	for i, x := range in {
		out[i] = To(x)
	}
	return out
}

// loadInt96 reads timestamps that are nanoseconds of a day, then a Julian day.
// Spark lets the sum wrap when it writes distant years, so it wraps here too.
func loadInt96(space *buffer, raw []byte) []int64 {
	const julianEpoch = 2440588
	out := sized[int64](space, len(raw)/12)
	for i := range out {
		clock := int64(binary.LittleEndian.Uint64(raw[12*i:]))
		day := int64(int32(binary.LittleEndian.Uint32(raw[12*i+8:])))
		out[i] = (day-julianEpoch)*value.MicrosPerDay + clock/1000
	}
	return out
}

func float16(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	var f float64
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent < 31:
		f = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		f = math.Inf(1)
	default:
		return math.NaN()
	}
	return math.Copysign(f, float64(int16(bits)))
}

// loadIntervals reads unsigned months, days and milliseconds.
func loadIntervals(space *buffer, raw []byte) ([]value.Int128, error) {
	out := sized[value.Int128](space, len(raw)/12)
	for i, parts := range unsafecast.Slice[[3]uint32](raw) {
		if max(parts[0], parts[1]) > math.MaxInt32 {
			return nil, &valueError{i, "too many months or days for an INTERVAL"}
		}
		out[i] = value.Span{Months: int32(parts[0]), Days: int32(parts[1]), Micros: 1000 * int64(parts[2])}.Bits()
	}
	return out, nil
}

// loadWideDecimals reads big-endian two's complement numbers of any length.
func loadWideDecimals(space *buffer, n int, at func(i int) []byte) (column.Vector, error) {
	out := sized[value.Int128](space, n)
	for i := range out {
		b := at(i)
		for len(b) > 16 && int8(b[0]) == int8(b[1])>>7 { // a repetition of the sign
			b = b[1:]
		}
		switch size := uint(len(b)); {
		case size == 0:
			out[i] = value.Int128{}
		case size <= 8: // the load may end in the padding
			out[i] = value.Widen(int64(binary.BigEndian.Uint64(b[:8])) >> (64 - 8*size))
		case size <= 16:
			out[i] = value.Int128{Hi: int64(binary.BigEndian.Uint64(b)) >> (128 - 8*size), Lo: binary.BigEndian.Uint64(b[size-8:])}
		default:
			return column.Vector{}, &valueError{i, "a decimal has more than 38 digits"}
		}
	}
	return column.Vector{Wides: out}, nil
}
