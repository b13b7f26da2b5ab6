package cell

import (
	"encoding/binary"
	"math"
	"math/bits"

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

// plainNumbers reads the cells that look like -123.45, a word at a time, as ints
// (-12345) and scales (2). It leaves out those of more than 18 characters, minus
// zero, and leading zeros, which may be an identifier's.
func (b *Builder) plainNumbers(point byte) {
	n := b.Len()
	b.ints, b.scales = resize(b.ints, n), resize(b.scales, n)
	data, ends, ints, scales := b.Data[:cap(b.Data)], b.Ends[:n], b.ints[:n], b.scales[:n]
	pointDigit := uint64(point ^ '0')
rows:
	for i, start := range b.Starts {
		scales[i] = notPlain
		at, end := uint(start), uint(ends[i])
		w := binary.LittleEndian.Uint64(data[at:at+8]) ^ zeros
		negative := byte(w) == '-'^'0'
		if negative {
			at++
			w = binary.LittleEndian.Uint64(data[at:at+8]) ^ zeros
		}
		length := end - at
		if length-1 >= value.MaxNarrowDigits || byte(w) > 9 || w&0xf0ff == 0 && length > 1 {
			continue
		}
		var digits uint64
		var scale uint
		for take := (length-1)%8 + 1; ; take = 8 {
			w <<= (64 - 8*take) % 64
			at += take
			shift := uint64(1e8) // only whole words follow other digits
			if marks := nonDigits(w); marks != 0 {
				bit := uint(bits.TrailingZeros64(marks)) & 56
				if marks&(marks-1) != 0 || scale != 0 || w>>bit&0xff != pointDigit {
					continue rows
				}
				if scale = end - at + 7 - bit/8; scale == 0 {
					continue rows
				}
				before := uint64(1)<<bit - 1
				w = w&^(before<<8|0xff) | w&before<<8
				shift = 1e7
			}
			digits = digits*shift + eightDigits(w)
			if at == end {
				break
			}
			w = binary.LittleEndian.Uint64(data[at:at+8]) ^ zeros
		}
		if negative {
			if digits == 0 {
				continue
			}
			digits = -digits
		}
		ints[i], scales[i] = int64(digits), uint8(scale)
	}
}

// plainScaled reads integers and narrow decimals that need no rounding.
func (b *Builder) plainScaled(p *Parser) {
	b.plainNumbers(p.point())
	want, limit := p.Type.Scale, largest(p.Type)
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

// plainFloats reads the numbers whose digits and power of ten are both exact in
// the type, so that one division rounds correctly.
func (b *Builder) plainFloats(p *Parser) {
	b.plainNumbers(p.point())
	b.floats = resize(b.floats, b.Len())
	ints, floats, rest := b.ints[:len(b.scales)], b.floats[:len(b.scales)], b.rest[:0]
	double := p.Type.Kind == value.Double
	for i, scale := range b.scales {
		switch n := ints[i]; {
		case double && scale != notPlain && max(n, -n) <= 1<<53:
			floats[i] = float64(n) / float64(value.Pow10(int(scale)))
		case !double && scale <= 10 && max(n, -n) <= 1<<24:
			floats[i] = float64(float32(n) / float32(value.Pow10(int(scale))))
		default:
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
