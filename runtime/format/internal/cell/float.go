package cell

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/rddc/rddc/runtime/value"
)

// mostDigits is how many always fit a word without a sign.
const mostDigits = 19

// powersOfFive are those that fit a word.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// takeDigits adds the digits from a place in a padded text to n, and returns where they
// end. Past mostDigits, n is garbage.
func takeDigits(text []byte, at int, n uint64) (uint64, int) {
	for {
		w := binary.LittleEndian.Uint64(text[at:at+8]) ^ zeros
		count := min(bits.TrailingZeros64(nonDigits(w))/8, len(text)-at)
		n, at = n*uint64(value.Pow10(count))+eightDigits(w<<(64-8*uint(count))), at+count
		if count < 8 {
			return n, at
		}
	}
}

// plainDouble reads a padded text that looks like -123.45 or 1.5e-7. It leaves out those
// that an inferred DOUBLE may have to refuse: leading zeros, long integers and far exponents.
func plainDouble(text []byte, point byte) (f float64, ok bool) {
	if len(text) == 0 {
		return 0, false
	}
	if w, length := binary.LittleEndian.Uint64(text[:8])^zeros, uint(len(text)); length <= 8 && byte(w) <= 9 && !hasLeadingZero(w, length) {
		w <<= -8 * int(length) & 63
		if digits, scale, ok := cutPoint(w, nonDigits(w), uint64(point^'0')); ok && scale-1 < 7 && nonDigits(w) != 0 {
			return float64(int64(eightDigits(digits))) / float64(value.Pow10(int(scale))), true
		}
	}
	var sign uint64
	if text[0] == '-' {
		sign = 1
	}
	start := int(sign)
	n, at := takeDigits(text, start, 0)
	digits, exponent := at-start, 0
	if digits == 0 || digits > 1 && text[start] == '0' || at == len(text) && digits > 15 {
		return 0, false
	}
	if at < len(text) && text[at] == point {
		first := at + 1
		if text[start] == '0' {
			digits = 0
			for at = first; at < len(text) && text[at] == '0'; at++ {
				digits--
			}
		}
		n, at = takeDigits(text, first, n)
		if digits, exponent = digits+at-first, first-at; exponent == 0 {
			return 0, false
		}
	}
	if at < len(text) {
		power, ok := plainExponent(text[at:])
		if exponent += power; !ok || digits > 100 || exponent < -200 {
			return 0, false
		}
	}
	if digits > mostDigits || max(exponent, -exponent) >= len(powersOfFive) {
		f, err := strconv.ParseFloat(view(text), 64)
		return f, err == nil && point == '.'
	}
	return math.Float64frombits(math.Float64bits(nearest(n, exponent)) | sign<<63), true
}

// plainExponent reads e, perhaps a sign, and one or two digits.
func plainExponent(text []byte) (power int, ok bool) {
	digits := text[1:]
	if len(digits) > 1 && (digits[0] == '-' || digits[0] == '+') {
		digits = digits[1:]
	}
	n, end := takeDigits(digits, 0, 0)
	if text[0]|0x20 != 'e' || end != len(digits) || end == 0 || end > 2 {
		return 0, false
	}
	if text[1] == '-' {
		return -int(n), true
	}
	return int(n), true
}

// nearest returns n × 10^exponent, correctly rounded. It finds the leading bits of n × 5^exponent
// exactly and sets the last if more follow, so that converting them is the only rounding.
func nearest(n uint64, exponent int) float64 {
	if n <= 1<<53 && -18 <= exponent && exponent <= 0 || n == 0 { // both are exact as they are
		return float64(int64(n)) / float64(value.Pow10(min(max(-exponent, 0), 18)))
	}
	five := powersOfFive[max(exponent, -exponent)]
	shift, fiveShift := bits.LeadingZeros64(n), bits.LeadingZeros64(five)
	n, five = n<<shift, five<<fiveShift
	var leading, rest uint64
	if exponent >= 0 {
		leading, rest = bits.Mul64(n, five)
		exponent += 64 - shift - fiveShift
	} else {
		leading, rest = bits.Div64(n>>1, n<<63, five)
		exponent += fiveShift - shift - 63
	}
	half := int64(leading>>1 | leading&1 | min(rest, 1))
	return float64(half) * math.Float64frombits(uint64(1023+1+exponent)<<52)
}
