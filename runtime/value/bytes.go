package value

import (
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

const upperHex = "0123456789ABCDEF"

// appendBlob spells the bytes that are not plain ASCII as \xAB.
func appendBlob(dst []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '\\' || c == '\'' || c == '"' {
			dst = append(dst, '\\', 'x', upperHex[c>>4], upperHex[c&15])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// parseBlob reads ASCII, in which \xAB stands for any byte.
func parseBlob(s string) (string, error) {
	blob := make([]byte, 0, len(s))
	for s != "" {
		var err error
		switch {
		case s[0] < utf8.RuneSelf && s[0] != '\\':
			blob, s = append(blob, s[0]), s[1:]
		case len(s) >= len(`\xAB`) && strings.HasPrefix(s, `\x`):
			blob, err = hex.AppendDecode(blob, bytesOf(s[2:4]))
			s = s[4:]
		default:
			err = ErrSyntax
		}
		if err != nil {
			return "", ErrSyntax
		}
	}
	return viewOf(blob), nil
}

// UUIDOf returns the value of a UUID, which sorts as the bytes do.
func UUIDOf(b [16]byte) Int128 {
	return Int128{Lo: binary.BigEndian.Uint64(b[8:]), Hi: int64(binary.BigEndian.Uint64(b[:]) ^ signBit)}
}

// UUIDBytes undoes [UUIDOf].
func UUIDBytes(v Int128) (b [16]byte) {
	appendTwoWords(b[:0], v)
	return b
}

func appendUUID(dst []byte, v Int128) []byte {
	b, start := UUIDBytes(v), 0
	for _, end := range [...]int{4, 6, 8, 10} {
		dst, start = append(hex.AppendEncode(dst, b[start:end]), '-'), end
	}
	return hex.AppendEncode(dst, b[start:])
}

// ParseUUID reads 32 hexadecimal digits with any hyphens among them, perhaps in braces.
func ParseUUID(s string) (Int128, error) {
	if len(s) > 1 && s[0] == '{' && s[len(s)-1] == '}' {
		s = s[1 : len(s)-1]
	}
	digits := make([]byte, 0, 32)
	for i := 0; i < len(s) && len(digits) <= 32; i++ {
		if s[i] != '-' {
			digits = append(digits, s[i])
		}
	}
	var b [16]byte
	if len(digits) != 32 {
		return Int128{}, ErrSyntax
	}
	if _, err := hex.Decode(b[:], digits); err != nil {
		return Int128{}, ErrSyntax
	}
	return UUIDOf(b), nil
}
