package value

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// Format returns the text of v, which is nil for NULL or has the Go type that
// t's kind names.
func Format(v any, t Type) string {
	var buffer [48]byte
	text := buffer[:0]
	switch v := v.(type) {
	case string:
		if t.Kind == Blob || t.IsNested() {
			return string(AppendString(text, v, t))
		}
		return v
	case bool:
		return strconv.FormatBool(v)
	case int8:
		return strconv.Itoa(int(v))
	case int16:
		return strconv.Itoa(int(v))
	case int32:
		return strconv.Itoa(int(v))
	case int64:
		return string(AppendDecimal(text, v, int(t.Scale)))
	case Int128:
		return string(AppendWide(text, v, t))
	case float32:
		return string(AppendFloat(text, float64(v), 32))
	case float64:
		return string(AppendFloat(text, v, 64))
	case Days:
		return string(AppendDate(text, v))
	case Micros:
		if t.Kind == TimestampTZ {
			return string(AppendInt(text, int64(v), t))
		}
		return string(AppendTimestamp(text, v))
	case Nanos:
		return string(appendNanos(text, v))
	case Clock:
		return string(appendClock(text, int64(v)))
	case Span:
		return string(AppendInterval(text, v))
	}
	return "NULL"
}

// AppendFloat appends the shortest text that reads back as f in a float of 32 or
// 64 bits: 1.0, 1e+16, inf, -inf or nan. The sign of a NaN is not shown, because
// processors disagree on it.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	magnitude, leastPlain := math.Abs(f), 1e-4
	if bits == 32 {
		leastPlain = float64(float32(leastPlain))
	}
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 1):
		return append(dst, "inf"...)
	case math.IsInf(f, -1):
		return append(dst, "-inf"...)
	case magnitude >= 1e16 || magnitude < leastPlain && f != 0:
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	// No two numbers of up to 15 digits are the same DOUBLE, so one that reads back is the shortest.
	if millionths := int64(min(magnitude, 1e9)*1e6 + 0.5); bits == 64 && float64(millionths)/1e6 == magnitude && millionths%1e6 != 0 {
		if f < 0 {
			dst = append(dst, '-')
		}
		return appendFraction(appendPadded(dst, uint64(millionths)/1e6, 1), uint64(millionths)%1e6)
	}
	dst = strconv.AppendFloat(dst, f, 'f', -1, bits)
	if f == math.Trunc(f) {
		dst = append(dst, ".0"...)
	}
	return dst
}

// AppendDecimal appends v / 10^scale, with exactly scale digits after the point
// and at least one before it.
func AppendDecimal(dst []byte, v int64, scale int) []byte {
	if uint64(v) >= 1e8 || uint(scale-1) >= 7 {
		return AppendWideDecimal(dst, Widen(v), scale)
	}
	w := digitsOf(uint64(v))
	zeros := min(bits.TrailingZeros64(w)/8, 7-scale)
	dst = appendWord(dst, (w|zeroDigits)>>(8*zeros&63), 8-zeros-scale)
	return appendWord(dst, (w|zeroDigits)>>(8*(8-scale)&63)<<8|'.', 1+scale)
}

// AppendWideDecimal is like [AppendDecimal] for two words.
func AppendWideDecimal(dst []byte, v Int128, scale int) []byte {
	if v.Hi < 0 {
		dst, v = append(dst, '-'), v.Neg()
	}
	if v.Hi == 0 {
		dst = appendPadded(dst, v.Lo, scale+1)
	} else {
		const lowDigits = 19
		high, low := unsignedQuoRem(v, WidePow10(lowDigits))
		dst = appendPadded(appendPadded(dst, high.Lo, scale+1-lowDigits), low.Lo, lowDigits)
	}
	if scale > 0 {
		point := len(dst) - scale
		dst = append(dst, 0)
		copy(dst[point+1:], dst[point:])
		dst[point] = '.'
	}
	return dst
}

// appendPadded appends n with enough zeros before it to make width digits.
func appendPadded(dst []byte, n uint64, width int) []byte {
	const most = 8
	if n >= 1e8 || width > most {
		return appendPadded(appendPadded(dst, n/1e8, width-most), n%1e8, most)
	}
	w := digitsOf(n)
	zeros := min(bits.TrailingZeros64(w)/8, most-max(width, 1))
	return appendWord(dst, (w|zeroDigits)>>(8*zeros&63), most-zeros)
}

const zeroDigits = 0x3030303030303030

// digitsOf returns the eight digits of n, one in each byte, and the first in the lowest.
func digitsOf(n uint64) uint64 {
	// Each step halves the numbers that w holds, until a byte has a digit.
	w := n/1e4 | n%1e4<<32
	high := w * 10486 >> 20 & 0x7f0000007f
	w = high | (w-100*high)<<16
	high = w * 103 >> 10 & 0xf000f000f000f
	return high | (w-10*high)<<8
}

// appendWord appends the n lowest bytes of w.
func appendWord(dst []byte, w uint64, n int) []byte {
	return binary.LittleEndian.AppendUint64(dst, w)[:len(dst)+n]
}

// twoDigits returns the text of a number below 100, as appendWord takes it.
func twoDigits(n uint32) uint64 {
	tens := n * 103 >> 10
	return uint64(tens | (n-10*tens)<<8 | 0x3030)
}

// appendFraction appends a point and some millionths, without the zeros at their end.
func appendFraction(dst []byte, millionths uint64) []byte {
	w := digitsOf(millionths) >> 8
	return appendWord(dst, w|zeroDigits&^0xff|'.', 8-bits.LeadingZeros64(w)/8)
}

// appendField appends a separator and two digits.
func appendField(dst []byte, separator byte, n uint64) []byte {
	return append(dst, separator, '0'+byte(n/10), '0'+byte(n%10))
}

// AppendDate appends d as 2006-01-02, with " (BC)" after it before the year 1.
func AppendDate(dst []byte, d Days) []byte {
	year, month, day := d.Civil()
	if y := uint32(year); 0 < year && year < 1e4 {
		dst = appendWord(dst, twoDigits(y/100)|twoDigits(y%100)<<16|'-'<<32|twoDigits(uint32(month))<<40|'-'<<56, 8)
		return appendWord(dst, twoDigits(uint32(day)), 2)
	}
	dst = appendPadded(dst, uint64(max(year, 1-year)), 4)
	dst = appendField(appendField(dst, '-', uint64(month)), '-', uint64(day))
	if year < 1 {
		dst = append(dst, " (BC)"...)
	}
	return dst
}

// AppendTimestamp appends m as 2006-01-02 15:04:05, with a fraction if it has one.
func AppendTimestamp(dst []byte, m Micros) []byte {
	day, clock := m.Split()
	return appendClock(append(AppendDate(dst, day), ' '), clock)
}

func appendClock(dst []byte, clock int64) []byte {
	micros := uint64(clock)
	if clock < 0 {
		dst, micros = append(dst, '-'), -micros
	}
	hours, seconds := micros/MicrosPerHour, uint32(micros/MicrosPerSecond%3600)
	if hours >= 100 {
		dst = appendPadded(dst, hours/100, 1)
	}
	dst = appendWord(dst, twoDigits(uint32(hours%100))|':'<<16|twoDigits(seconds/60)<<24|':'<<40|twoDigits(seconds%60)<<48, 8)
	if fraction := micros % MicrosPerSecond; fraction != 0 {
		dst = appendFraction(dst, fraction)
	}
	return dst
}

// AppendInterval appends s as in "1 year 2 months -3 days 04:05:06.7", without
// the parts that are zero.
func AppendInterval(dst []byte, s Span) []byte {
	for _, part := range [...]struct {
		count int32
		unit  string
	}{{s.Months / 12, " year"}, {s.Months % 12, " month"}, {s.Days, " day"}} {
		if part.count == 0 {
			continue
		}
		dst = append(strconv.AppendInt(dst, int64(part.count), 10), part.unit...)
		if part.count != 1 && part.count != -1 {
			dst = append(dst, 's')
		}
		dst = append(dst, ' ')
	}
	if s.Micros == 0 && s != (Span{}) {
		return dst[:len(dst)-1]
	}
	return appendClock(dst, s.Micros)
}
