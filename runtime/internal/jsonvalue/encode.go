package jsonvalue

import (
	"bytes"
	"math"
	"strconv"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// AppendCompact appends a value of a checked text without its space, and with one
// spelling for each string and each number that has a fraction.
func AppendCompact(dst, text []byte, v jsontoken.Value) []byte {
	for at := v.Start; at < v.End; {
		switch c := text[at]; c {
		case ' ', '\t':
			at++
		case '{', '}', '[', ']', ',', ':':
			dst, at = append(dst, c), at+1
		default:
			scalar := jsontoken.ValueAt(text, at)
			dst, at = appendScalar(dst, text[at:scalar.End], scalar.Kind), scalar.End
		}
	}
	return dst
}

func appendScalar(dst, token []byte, kind jsontoken.Kind) []byte {
	switch {
	case kind == jsontoken.Escaped:
		return value.AppendJSONString(dst, mem.Text(jsontoken.Content(token)))
	case kind != jsontoken.Bare:
	case string(token) == "-0":
		token = token[1:]
	case isReal(token) && !isShortest(token):
		if f, err := strconv.ParseFloat(mem.Text(token), 64); err == nil {
			return appendFloat(dst, f)
		}
	}
	return append(dst, token...)
}

// isReal reports whether a bare token is a number with a fraction or an exponent.
func isReal(token []byte) bool { return token[0] <= '9' && hasFraction(mem.Text(token)) }

// hasFraction is strings.ContainsAny of ".eE", which makes a call for each byte of a short text.
func hasFraction(number string) bool {
	for i := range len(number) {
		if number[i] == '.' || number[i]|0x20 == 'e' {
			return true
		}
	}
	return false
}

// isShortest spots most numbers that appendFloat would give back as they are: a DOUBLE
// tells apart all that have 15 digits.
func isShortest(token []byte) bool {
	return len(token) <= 16 && token[len(token)-1] != '0' && !bytes.ContainsAny(token, "eE") && !bytes.Contains(token, []byte(".000000"))
}

func appendFloat(dst []byte, f float64) []byte {
	switch magnitude := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case magnitude >= 1e21 || magnitude < 1e-6 && f != 0:
		digits, power, _ := bytes.Cut(strconv.AppendFloat(nil, f, 'e', -1, 64), []byte("e"))
		exponent, _ := strconv.ParseInt(string(power), 10, 64)
		return strconv.AppendInt(append(append(dst, digits...), 'e'), exponent, 10)
	}
	if dst = strconv.AppendFloat(dst, f, 'f', -1, 64); f == math.Trunc(f) {
		dst = append(dst, ".0"...)
	}
	return dst
}

// Append appends an item of type t as to_json gives it.
func Append(dst []byte, it value.Item, t value.Type) []byte {
	const doubleDigits = 15
	switch {
	case it.IsNull():
	case t.IsNested():
		return value.AppendNestedJSON(dst, it.Nested(), t, Append)
	case t.IsFloat():
		return appendFloat(dst, it.Float())
	case t.Kind == value.Decimal && t.Precision <= doubleDigits:
		return appendFloat(dst, float64(it.Int())/float64(value.Pow10(int(t.Scale))))
	case t.Kind == value.JSON:
		text := jsontoken.Pad(nil, it.Text())
		return AppendCompact(dst, text, jsontoken.ValueAt(text, jsontoken.SkipSpace(text, 0)))
	}
	return value.AppendJSON(dst, it, t)
}
