package diag

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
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
	return strings.TrimRight(before+after, " "), uniseg.StringWidth(before)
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
