// Package unitext holds SQL's functions that need Unicode's larger tables.
package unitext

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/rddc/rddc/runtime/fn"
)

func isASCII(s string) bool { return fn.Length(s) == int64(len(s)) }

// Reverse returns s backwards. It keeps each grapheme cluster, such as a letter
// with its accents or a flag, in one piece.
func Reverse(b *fn.Buffer, s string) string {
	reversed := append(b.Start(len(s)), s...)
	if isASCII(s) {
		slices.Reverse(reversed)
		return b.Finish(reversed)
	}
	for state := -1; s != ""; {
		var cluster string
		cluster, s, _, state = uniseg.FirstGraphemeClusterInString(s, state)
		copy(reversed[len(s):], cluster)
	}
	return b.Finish(reversed)
}

// Graphemes returns the number of grapheme clusters in s.
func Graphemes(s string) int64 {
	if isASCII(s) {
		return int64(len(s))
	}
	return int64(uniseg.GraphemeClusterCount(s))
}

// Compose returns s in Normalization Form C.
func Compose(s string) string { return norm.NFC.String(s) }

// StripAccents returns s without its combining marks.
func StripAccents(b *fn.Buffer, s string) string {
	if isASCII(s) {
		return s
	}
	text := b.Start(len(s))
	for _, r := range norm.NFD.String(s) {
		if !unicode.IsMark(r) {
			text = utf8.AppendRune(text, r)
		}
	}
	return Compose(b.Finish(text))
}
