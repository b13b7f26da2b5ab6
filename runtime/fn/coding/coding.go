// Package coding holds SQL's functions that write bytes and numbers as text, and read them back.
package coding

import (
	"encoding/base64"
	"encoding/hex"
	"strconv"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

const digits = "0123456789ABCDEF"

// Hex returns two hexadecimal digits for each byte of s.
func Hex(b *fn.Buffer, s string) string { return spell(b, "hex", s, 4) }

// Bin returns eight binary digits for each byte of s.
func Bin(b *fn.Buffer, s string) string { return spell(b, "bin", s, 1) }

func spell(b *fn.Buffer, function, s string, bits int) string {
	fn.CheckSize(function, len(s)*8/bits)
	text := b.Start(len(s) * 8 / bits)
	for i := range len(s) {
		for shift := 8 - bits; shift >= 0; shift -= bits {
			text = append(text, digits[s[i]>>shift&(1<<bits-1)])
		}
	}
	return b.Finish(text)
}

// Bits returns the 64 bits of n in a base, without leading zeros.
func Bits(b *fn.Buffer, n int64, base int32) string {
	return fn.Upper(b, b.Finish(strconv.AppendUint(b.Start(64), uint64(n), int(base))))
}

// ToBase returns n, which must not be negative, in a base with at least so many digits.
func ToBase(b *fn.Buffer, n int64, base, length int32) string {
	if n < 0 || base < 2 || base > 36 || length < 0 || length > 64 {
		fn.Failf("to_base(%d, %d, %d) needs a number that is not negative, a base from 2 to 36, and a length up to 64", n, base, length)
	}
	text := Bits(b, n, base)
	return fn.PadLeft(b, text, max(length, int32(len(text))), "0")
}

// Unhex undoes [Hex]. An odd first digit is a byte of its own.
func Unhex(b *fn.Buffer, s string) string {
	even := fn.Concat(b, "0"[:len(s)%2], s)
	bytes, err := hex.AppendDecode(b.Start(len(even)/2), []byte(even))
	if err != nil {
		fn.Failf("%s is not hexadecimal", fn.Quote(s))
	}
	return b.Finish(bytes)
}

// Base64 returns s in that encoding.
func Base64(b *fn.Buffer, s string) string {
	size := base64.StdEncoding.EncodedLen(len(s))
	fn.CheckSize("base64", size)
	return b.Finish(base64.StdEncoding.AppendEncode(b.Start(size), []byte(s)))
}

// FromBase64 undoes [Base64].
func FromBase64(b *fn.Buffer, s string) string {
	bytes, err := base64.StdEncoding.AppendDecode(b.Start(len(s)), []byte(s))
	if err != nil {
		fn.Failf("%s is not base64", fn.Quote(s))
	}
	return b.Finish(bytes)
}

// Char returns the character with a code point.
func Char(b *fn.Buffer, code int32) string {
	if !utf8.ValidRune(code) {
		fn.Failf("no character has the code point %d", code)
	}
	return b.Finish(utf8.AppendRune(b.Start(utf8.UTFMax), code))
}

// ByteSize returns a number of bytes in the largest unit that it reaches, which is a power of 1000 or 1024.
func ByteSize(b *fn.Buffer, n, step int64) string {
	text, size, tenths, power := b.Start(32), uint64(n), uint64(0), 0
	if n < 0 {
		text, size = append(text, '-'), -size
	}
	for step := uint64(step); size >= step && power < len("KMGTP"); power++ {
		size, tenths = size/step, size%step*10/step
	}
	text = strconv.AppendUint(text, size, 10)
	switch {
	case power == 0 && size == 1:
		return b.Finish(append(text, " byte"...))
	case power == 0:
		return b.Finish(append(text, " bytes"...))
	case step == 1000:
		return b.Finish(append(text, '.', digits[tenths], ' ', "kMGTP"[power-1], 'B'))
	}
	return b.Finish(append(text, '.', digits[tenths], ' ', "KMGTP"[power-1], 'i', 'B'))
}
