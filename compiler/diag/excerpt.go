package diag

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A line longer than maxShown characters is cut to a window that shows up to
// maxBefore of them before the caret.
const (
	maxShown  = 100
	maxBefore = 60
	ellipsis  = "..."
)

// excerpt returns the part of a line to show for its character at index, and the
// number of terminal cells that come before that character.
func excerpt(line string, index int) (shown string, caret int) {
	runes := []rune(line)
	index = min(index, len(runes))
	start, end := 0, len(runes)
	if end > maxShown {
		start = min(max(index-maxBefore, 0), end-maxShown)
		end = start + maxShown
	}
	before, after := printable(runes[start:index]), printable(runes[index:end])
	if start > 0 {
		before = ellipsis + before
	}
	if end < len(runes) {
		after += ellipsis
	}
	for _, r := range before {
		caret += cells(r)
	}
	return strings.TrimRight(before+after, " "), caret
}

// printable replaces the characters that would move a terminal's cursor.
func printable(runes []rune) string {
	var b strings.Builder
	for _, r := range runes {
		switch {
		case r == '\t':
			b.WriteString("    ")
		case unicode.IsControl(r):
			b.WriteRune(unicode.ReplacementChar)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func cells(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
