package cell

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/value"
)

const (
	zeros = 0x3030303030303030 // eight times '0'

	// notPlain is the scale of a cell that plainNumbers could not read. It is
	// above that of any type.
	notPlain = math.MaxUint8
)

// nonDigits marks the top bit of each byte of w that is above 9. A byte that
// follows one above 0x89 may be marked wrongly.
func nonDigits(w uint64) uint64 { return ((w + 0x7676767676767676) | w) & 0x8080808080808080 }

// eightDigits returns the number that has a digit in each byte of w, with the
// most significant in the lowest.
func eightDigits(w uint64) uint64 {
	w = (w * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	w = (w * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32
}

// hasLeadingZero reports whether the digits in w begin with a 0 and another.
func hasLeadingZero(w uint64, length uint) bool { return w&0xf0ff == 0 && length > 1 }

// cutPoint removes from w the byte that nonDigits marked, and returns how many
// digits follow it. It fails unless that byte is the point, and the only one.
func cutPoint(w, marks, point uint64) (digits uint64, after uint, ok bool) {
	unit := marks >> 7
	before := unit - 1
	return w&before<<8 | w&-(unit<<8), uint(bits.LeadingZeros64(marks|1)) / 8, unit&before == 0 && w&(unit*0xff) == unit*point
}

// plainNumbers reads the cells that look like -123.45 as ints (-12345) and scales
// (2). It leaves out those of more than 18 characters, minus zero, and leading
// zeros, which may be an identifier's.
func (b *Builder) plainNumbers(point byte) (leastScale, mostScale int64) {
	if leastScale, mostScale = b.shortNumbers(point); mostScale != notPlain {
		return leastScale, mostScale
	}
	for i, scale := range b.scales {
		if scale == notPlain {
			n, scale := longNumber(b.Data[b.Starts[i]:b.Ends[i]], uint64(point^'0'))
			b.ints[i], b.scales[i] = n, int64(scale)
		}
	}
	return kernel.Extremes(b.scales)
}

// shortNumbers reads those that fit one word and have no sign.
func (b *Builder) shortNumbers(point byte) (leastScale, mostScale int64) {
	b.ints, b.scales = resize(b.ints, b.Len()), resize(b.scales, b.Len())
	if b.Len() == 0 {
		return 0, 0
	}
	done := kernel.ShortNumbers(b.ints, b.scales, b.Data, b.Starts, b.Ends, point)
	shortNumbers(b.ints[done:], b.scales[done:], b.Data, b.Starts[done:], b.Ends[done:], uint64(point^'0'))
	return kernel.Extremes(b.scales)
}

func shortNumbers(ints, scales []int64, text []byte, starts, ends []uint32, point uint64) {
	data, n := unsafe.Pointer(unsafe.SliceData(text)), len(starts)
	ints, scales, ends = ints[:n], scales[:n], ends[:n]
	for i, start := range starts {
		// With checks of its bounds, this loop runs out of registers.
		w := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(data, start))[:]) ^ zeros
		length, scale := uint(ends[i]-start), uint(0)
		if length-1 >= 8 || byte(w) > 9 || hasLeadingZero(w, length) {
			scales[i] = notPlain
			continue
		}
		w <<= -8 * int(length) & 63
		if marks := nonDigits(w); marks != 0 {
			var ok bool
			if w, scale, ok = cutPoint(w, marks, point); !ok || scale == 0 {
				scales[i] = notPlain
				continue
			}
		}
		ints[i], scales[i] = int64(eightDigits(w)), int64(scale)
	}
}

// longNumber reads any plain number, a word at a time.
func longNumber(text []byte, point uint64) (n int64, scale uint8) {
	sign := int64(1)
	if len(text) > 1 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	left := uint(len(text))
	if left-1 >= value.MaxNarrowDigits {
		return 0, notPlain
	}
	w := binary.LittleEndian.Uint64(text[:8]) ^ zeros
	if byte(w) > 9 || hasLeadingZero(w, left) {
		return 0, notPlain
	}
	take := (left-1)%8 + 1 // so that all later words are whole
	for w <<= -8 * int(take) & 63; ; take = 8 {
		left -= take
		shift := int64(1e8)
		if marks := nonDigits(w); marks != 0 {
			digits, after, ok := cutPoint(w, marks, point)
			if !ok || scale != 0 || left+after == 0 {
				return 0, notPlain
			}
			w, scale, shift = digits, uint8(left+after), 1e7
		}
		if n = n*shift + int64(eightDigits(w)); left == 0 {
			break
		}
		w = binary.LittleEndian.Uint64(text[uint(len(text))-left:]) ^ zeros
	}
	if n == 0 && sign < 0 {
		return 0, notPlain
	}
	return sign * n, scale
}

// plainScaled reads integers and narrow decimals that need no rounding.
func (b *Builder) plainScaled(p *Parser) {
	want, limit := int64(p.Type.Scale), largest(p.Type)
	if least, most := b.plainNumbers(p.point()); least == want && most == want && b.Len() > 0 {
		if low, high := kernel.Extremes(b.ints); -limit <= low && high <= limit {
			b.rest = b.rest[:0]
			return
		}
	}
	ints, rest := b.ints[:len(b.scales)], b.rest[:0]
	for i, scale := range b.scales {
		n := ints[i]
		if scale == want && -limit <= n && n <= limit {
			continue
		}
		if scale < want {
			over, scaled := bits.Mul64(uint64(max(n, -n)), uint64(value.Pow10(int(want-scale))))
			if over == 0 && scaled <= uint64(limit) {
				ints[i] = n * value.Pow10(int(want-scale))
				continue
			}
		}
		rest = append(rest, uint32(i))
	}
	b.rest = rest
}

// largest returns the largest unscaled value of an integer or narrow decimal.
func largest(t value.Type) int64 {
	switch t.Kind {
	case value.TinyInt:
		return math.MaxInt8
	case value.SmallInt:
		return math.MaxInt16
	case value.Integer:
		return math.MaxInt32
	case value.BigInt:
		return math.MaxInt64
	}
	return value.Pow10(int(t.Precision)) - 1
}

// plainFloats reads with one division the numbers whose digits and power of ten are both
// exact in the type, so that it rounds correctly. It reads most other DOUBLEs too.
func (b *Builder) plainFloats(p *Parser) {
	double := p.Type.Kind == value.Double
	if b.floats = resize(b.floats, b.Len()); double {
		b.shortNumbers(p.point())
	} else {
		b.plainNumbers(p.point())
	}
	ints, floats, rest := b.ints[:len(b.scales)], b.floats[:len(b.scales)], b.rest[:0]
	for i, scale := range b.scales {
		ok := true
		switch n := ints[i]; {
		case double && scale != notPlain:
			floats[i] = float64(n) / float64(value.Pow10(int(scale)))
		case double:
			floats[i], ok = plainDouble(b.Data[b.Starts[i]:b.Ends[i]], p.point())
		default:
			if ok = scale <= 10 && max(n, -n) <= 1<<24; ok {
				floats[i] = float64(float32(n) / float32(value.Pow10(int(scale))))
			}
		}
		if !ok {
			rest = append(rest, uint32(i))
		}
	}
	b.rest = rest
}

// plainWides reads wide decimals whose digits fit one word.
func (b *Builder) plainWides(p *Parser) {
	b.wides = resize(b.wides, b.Len())
	if p.Type.Kind != value.Decimal {
		b.leaveAll()
		return
	}
	b.plainNumbers(p.point())
	b.rest = b.rest[:0]
	for i, scale := range b.scales {
		n, shift := b.ints[i], int(p.Type.Scale)-int(scale)
		if 0 <= shift && shift <= value.MaxNarrowDigits &&
			max(n, -n) < value.Pow10(min(int(p.Type.Precision)-shift, value.MaxNarrowDigits)) {
			b.wides[i] = value.Product(n, value.Pow10(shift))
		} else {
			b.rest = append(b.rest, uint32(i))
		}
	}
}
