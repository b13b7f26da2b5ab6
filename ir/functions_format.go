package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/coding"
	"github.com/rddc/rddc/runtime/fn/digest"
	"github.com/rddc/rddc/runtime/fn/printf"
	"github.com/rddc/rddc/runtime/value"
)

var formatFunctions = []*function{
	define("printf format_string", "Writes values by a constant format of C's kind, such as `%-8s %05d %,.2f`.", formatting(printf.SplitC)...),
	define("format", "The same by a format of Python's kind, such as `{} {:>8} {0:,.2f}`.", formatting(printf.SplitBraces)...),
	define("format_number", "A number with commas and `n` decimal places, as in Spark.", total(printf.Grouped)),
	define("format_bytes formatreadablesize", "A number of bytes in KiB, MiB and so on.", total(coding.ByteSize).given(1, int64(1024))),
	define("formatreadabledecimalsize", "The same in kB, MB and so on.", total(coding.ByteSize).given(1, int64(1000))),
	define("hex to_hex", "The hexadecimal digits of a number's 64 bits, or of each byte.",
		append(ofBytes(checked(coding.Hex)), total(coding.Bits).given(1, int32(16)))...),
	define("bin to_binary", "The same in binary.", checked(coding.Bin), total(coding.Bits).given(1, int32(2))),
	define("unhex from_hex", "The bytes that hexadecimal digits stand for.", toBytes(coding.Unhex)),
	define("to_base", "A number in a base from 2 to 36, with at least `n` digits.", checked(coding.ToBase).given(2, int32(0)), checked(coding.ToBase)),
	define("base64 to_base64", "Bytes in base64.", ofBytes(checked(coding.Base64))...),
	define("from_base64 unbase64", "The bytes that base64 stands for.", toBytes(coding.FromBase64)),
	define("url_encode", "Escapes all but letters, digits and `-._~` with `%`.", checked(coding.URLEncode)),
	define("url_decode", "Undoes that. Unlike in Spark, a `+` stays.", checked(coding.URLDecode)),
	define("parse_url try_parse_url", "The 'PROTOCOL', 'AUTHORITY', 'USERINFO', 'HOST', 'FILE', 'PATH', 'QUERY' or 'REF' of a URL, "+
		"or the value of a key in its 'QUERY'; NULL if it has none. As in Spark, but no URL is invalid.", total(coding.URLPart), total(coding.URLParameter)),
	define("parse_filename", "What follows the last slash or backslash; with `true`, without its extension.",
		total(fn.FileName).given(1, false), rule(func(s site) (Expr, error) {
			return total(fn.FileName).bind(s.with(s.args[0], &Coalesce{[]Expr{s.args[1], False}}))
		}, Varchar, Varchar, Boolean)),
}

var hashFunctions = []*function{
	define("md5", "The MD5 hash, in hexadecimal.", ofBytes(total(digest.MD5))...),
	define("md5_number_upper", "Its first eight bytes as a number.", halfOfMD5(0)),
	define("md5_number_lower", "Its last eight.", halfOfMD5(1)),
	define("sha1 sha", "The SHA-1 hash, in hexadecimal.", ofBytes(total(digest.SHA1))...),
	define("sha256", "The SHA-256 hash, in hexadecimal.", ofBytes(total(digest.SHA256))...),
	define("sha2", "The hash of 224, 256, 384 or 512 bits, as in Spark.", ofBytes(total(digest.SHA2))...),
	define("crc32", "The CRC-32 checksum, as in Spark.", ofBytes(total(digest.CRC32))...),
	define("hash", "DuckDB's quick hash of numbers up to 18 digits, texts, dates and times; never NULL. Spark's differs.", rule(hash, UBigInt, anyType).repeated()),
}

// ofBytes returns o, whose first parameter is a VARCHAR, and its like for a BLOB.
func ofBytes(o overload) []overload {
	return []overload{o, rule(o.bind, o.result, slices.Concat([]Type{Blob}, o.params[1:])...)}
}

func toBytes(impl any) overload {
	return rule(func(s site) (Expr, error) { return s.call(Func{Impl: impl}, Blob), nil }, Blob, Varchar)
}

func halfOfMD5(half int) overload {
	return rule(func(s site) (Expr, error) { return s.call(Func{Impl: digest.MD5Half, Total: true}, UBigInt, half), nil }, UBigInt, Varchar)
}

func hash(s site) (all Expr, err error) {
	for _, x := range s.args {
		if x, err = typed(x); err != nil {
			return nil, err
		}
		t := x.Type()
		switch isNarrowDecimal := t.Kind == value.Decimal && !isWide(t); {
		case t == Varchar || t == Blob:
			x = step(fn.HashText, x, BigInt)
		case t.IsFloat():
			x = step(fn.HashFloat, convert(x, Double), BigInt, t == Float)
		case t == BigInt || t.IsTimestamp() && t != TimestampS && t != TimestampMS || t == Time || isNarrowDecimal && t.Precision > 9:
			x = step(fn.HashWord, asWord(x), BigInt, int64(-1))
		case t.IsInteger() || t == Date || t == Boolean || isNarrowDecimal || t.IsUnsigned() && t != UBigInt:
			x = step(fn.HashWord, asWord(x), BigInt, int64(1<<32-1))
		default:
			return nil, typeErrorf("hash does not take %s", t).hintf("cast it to VARCHAR")
		}
		if x = (&Coalesce{[]Expr{x, Int(fn.HashOfNull)}}); all != nil {
			x = s.with(all, x).call(Func{Impl: fn.CombineHashes, Total: true}, BigInt)
		}
		all = x
	}
	return step(fn.AsUnsigned, all, UBigInt), nil
}

// formatting returns the overloads that join the literal pieces of a format with its arguments.
func formatting(split func(string) []printf.Piece) []overload {
	bind := func(s site) (joined Expr, err error) {
		if IsConst(s.args[0], nil) {
			return s.args[0], nil
		}
		format, ok := constantText(s.args[0])
		if !ok {
			return nil, typeErrorf("the format of %s must be a constant", s.name).hintf("choose among calls with CASE")
		}
		var pieces []printf.Piece
		if err := refusing(func() { pieces = split(format) }); err != nil {
			return nil, err
		}
		if err := s.with(s.args[1:]...).checkCopies(1 + len(pieces)/len(s.args)); err != nil {
			return nil, err
		}
		return s.with(s.args[1:]...).fill(pieces)
	}
	return []overload{rule(bind, Varchar, Varchar), rule(bind, Varchar, Varchar, anyType).repeated()}
}

func (s site) fill(pieces []printf.Piece) (Expr, error) {
	var texts []Expr
	used := make([]bool, len(s.args))
	for _, piece := range pieces {
		if piece.Text != "" || len(pieces) == 1 {
			texts = append(texts, textConst(piece.Text))
		}
		if piece.Arg >= len(s.args) {
			return nil, typeErrorf("the format of %s needs %d arguments after it, and has %d", s.name, piece.Arg+1, len(s.args))
		}
		if piece.Arg >= 0 {
			text, err := s.write(s.args[piece.Arg], piece.Spec)
			if err != nil {
				return nil, err
			}
			texts, used[piece.Arg] = append(texts, text), true
		}
	}
	for i, arg := range s.args {
		if !used[i] { // but it still makes the result NULL
			text, err := s.write(arg, printf.Spec{Precision: -1})
			if err != nil {
				return nil, err
			}
			texts = append(texts, step(fn.Left, text, Varchar, int64(0)))
		}
	}
	return joinTexts(texts...), nil
}

// write returns x as a spec has it. Any value can be written as a text.
func (s site) write(x Expr, spec printf.Spec) (Expr, error) {
	impl, as, verbs := any(printf.Text), Varchar, "s"
	switch t := x.Type(); {
	case spec.Verb == 's' || t == Boolean && spec.Verb == 0:
	case t.IsInteger() || t == Boolean || t.IsUnsigned() && (t != UBigInt || spec.Verb != 0):
		impl, as, verbs = printf.Int, BigInt, "doxXbc"
	case t.IsNumeric():
		impl, as, verbs = printf.Float, Double, "fFeEgG"
	case t == Unknown && !isUndecided(x):
		return Null(Varchar), nil
	}
	if err := refusing(func() { spec.Allow(verbs, "a value of type "+x.Type().String()) }); err != nil {
		return nil, err
	}
	x, err := NewCast(x, as)
	if err != nil {
		return nil, err
	}
	return s.with(x).call(Func{Impl: impl}, Varchar, spec), nil
}
