package value

import (
	"math"
	"strconv"
	"strings"
)

// ParseInt reads s as the integer type t. Besides plain digits it takes space
// around them, underscores between them, 0x and 0b prefixes, and a fraction or
// exponent, rounding half away from zero.
func ParseInt(s string, t Type) (int64, error) {
	n, decimals, ok := plainNumber(s)
	if !ok || decimals > 0 {
		var err error
		if n, err = unusualInt(s); err != nil {
			return 0, err
		}
	}
	if !t.Holds(n) {
		return 0, ErrRange
	}
	return n, nil
}

func unusualInt(s string) (int64, error) {
	in := trimmed(s)
	if prefixed := in; prefixed.takeWord("0x") || prefixed.takeWord("0b") {
		n, err := strconv.ParseInt(in.rest, 0, 64)
		switch {
		case err == nil && !prefixed.take('_'):
			return n, nil
		case n == math.MaxInt64:
			return 0, ErrRange
		}
		return 0, ErrSyntax
	}
	wide, err := ParseWideDecimal(s, DecimalOf(MaxDigits, 0))
	n, ok := wide.Int64()
	if !ok {
		return 0, ErrRange
	}
	return n, err
}

// ParseDecimal reads s as the narrow decimal type t and returns it unscaled. It
// rounds half away from zero.
func ParseDecimal(s string, t Type) (int64, error) {
	n, decimals, ok := plainNumber(s)
	missing := int(t.Scale) - decimals
	if !ok || missing < 0 {
		wide, err := ParseWideDecimal(s, t)
		return int64(wide.Lo), err
	}
	if max(n, -n) >= Pow10(int(t.Precision)-missing) {
		return 0, ErrRange
	}
	return n * Pow10(missing), nil
}

// ParseWideDecimal is like [ParseDecimal] for a decimal type of any precision.
func ParseWideDecimal(s string, t Type) (Int128, error) {
	var v Int128
	n, decimals, ok := plainNumber(s)
	if missing := int(t.Scale) - decimals; ok && 0 <= missing && missing <= MaxNarrowDigits {
		v = Product(n, Pow10(missing))
	} else {
		number, wellFormed := scanNumeral(trimmed(s))
		if !wellFormed {
			return Int128{}, ErrSyntax
		}
		v, ok = number.scaled(int(t.Scale))
	}
	if !ok || !v.Fits(int(t.Precision)) {
		return Int128{}, ErrRange
	}
	return v, nil
}

// ParseFloat reads s as the nearest value of t, which is FLOAT or DOUBLE. It
// takes inf, infinity and nan, and a number that is too large is infinite.
func ParseFloat(s string, t Type) (float64, error) {
	// A quotient of two exact floats is rounded correctly. Zero goes the long way
	// if it has a sign to keep.
	if n, decimals, ok := plainNumber(s); ok && (n != 0 || s[0] != '-') {
		switch magnitude := max(n, -n); {
		case t.Kind == Double && magnitude <= 1<<53:
			return float64(n) / float64(Pow10(decimals)), nil
		case t.Kind == Float && magnitude <= 1<<24 && decimals <= 10:
			return float64(float32(n) / float32(Pow10(decimals))), nil
		}
	}
	in := trimmed(s)
	if _, ok := scanNumeral(in); !ok {
		return nonFinite(in)
	}
	bits := 64
	if t.Kind == Float {
		bits = 32
	}
	// The only error left is overflow, which comes with the infinity that we want.
	f, _ := strconv.ParseFloat(strings.ReplaceAll(in.rest, "_", ""), bits)
	return f, nil
}

func nonFinite(in scanner) (float64, error) {
	sign := 1
	if in.takeSign() {
		sign = -1
	}
	switch {
	case isWord(in.rest, "inf"), isWord(in.rest, "infinity"):
		return math.Inf(sign), nil
	case isWord(in.rest, "nan"):
		return math.NaN(), nil
	}
	return 0, ErrSyntax
}

// plainNumber reads the ordinary spelling of a number: perhaps a minus, then up
// to 18 digits with perhaps a point among them. Its value is n / 10^decimals.
func plainNumber(s string) (n int64, decimals int, ok bool) {
	negative := s != "" && s[0] == '-'
	if negative {
		s = s[1:]
	}
	digits := len(s)
	for i := range len(s) {
		switch c := s[i]; {
		case isDigit(c):
			n = n*10 + int64(c-'0')
		case c == '.' && digits == len(s):
			digits, decimals = digits-1, len(s)-i-1
		default:
			return 0, 0, false
		}
	}
	if negative {
		n = -n
	}
	return n, decimals, 0 < digits && digits <= MaxNarrowDigits
}

// A numeral is any spelling of a finite number, taken apart.
type numeral struct {
	negative        bool
	whole, fraction string // digits, with underscores between them
	exponent        int64
}

func scanNumeral(in scanner) (n numeral, ok bool) {
	n.negative = in.takeSign()
	n.whole = in.takeDigits()
	if in.take('.') {
		n.fraction = in.takeDigits()
	}
	if in.takeWord("e") {
		negative, digits := in.takeSign(), in.takeDigits()
		if digits == "" {
			return n, false
		}
		const beyondAnyText = 1 << 40
		for _, c := range []byte(digits) {
			if c != '_' {
				n.exponent = min(n.exponent*10+int64(c-'0'), beyondAnyText)
			}
		}
		if negative {
			n.exponent = -n.exponent
		}
	}
	return n, in.rest == "" && len(n.whole)+len(n.fraction) > 0
}

// takeDigits returns a run of digits in which single underscores may stand.
func (in *scanner) takeDigits() string {
	start := in.rest
	for in.takeWhile(isDigit) != "" && len(in.rest) > 1 && isDigit(in.rest[1]) && in.take('_') {
	}
	return start[:len(start)-len(in.rest)]
}

// scaled returns n * 10^scale, rounded half away from zero, if it fits two words.
func (n numeral) scaled(scale int) (v Int128, ok bool) {
	// wanted counts the digits yet to come that lie left of the result's point.
	wanted := int64(len(n.whole)-strings.Count(n.whole, "_")+scale) + n.exponent
	for _, digits := range [...]string{n.whole, n.fraction} {
		for i := 0; i < len(digits) && wanted >= 0; i++ {
			if digits[i] == '_' {
				continue
			}
			digit := int64(digits[i] - '0')
			if wanted--; wanted < 0 {
				digit /= 5
			} else if v, ok = v.Mul(Widen(10)); !ok {
				return v, false
			}
			if v, ok = v.Add(Widen(digit)); !ok {
				return v, false
			}
		}
	}
	if wanted <= 0 || v == (Int128{}) {
		return v.negIf(n.negative), true
	}
	if wanted > MaxDigits {
		return v, false
	}
	return v.negIf(n.negative).Mul(WidePow10(int(wanted)))
}
