package jsonl

import (
	"bytes"

	"github.com/rddc/rddc/runtime/internal/jsontoken"
	"github.com/rddc/rddc/runtime/internal/textfile"
)

// skipBlankLines passes what may lie between objects. That includes a byte-order
// mark, which joining files can leave on any line.
func skipBlankLines(lines []byte, at int) int {
	for at < len(lines) && lines[at] != '{' {
		switch c := lines[at]; {
		case c == ' ' || c == '\t' || textfile.IsLineEnd(c):
			at++
		case bytes.HasPrefix(lines[at:], []byte(textfile.Mark)):
			at += len(textfile.Mark)
		default:
			return at
		}
	}
	return at
}

// skipMember passes from the start of an object, or from the end of one of
// its values, to the next value. It returns the key with its quotes, or nil if
// the object closes first, and then passes its end.
func skipMember(text []byte, at int, first bool) (key []byte, end int) {
	separator := byte(',')
	if first {
		separator = '{'
	}
	if at = jsontoken.SkipSpace(text, at); text[at] == separator {
		if at = jsontoken.SkipSpace(text, at+1); !first || text[at] != '}' {
			keyEnd, end := jsontoken.SkipKey(text, at)
			if end < 0 {
				return nil, end
			}
			return text[at:keyEnd], end
		}
	} else if first || text[at] != '}' {
		return nil, ^at
	}
	return nil, at + 1
}

// skipToLineEnd passes the space after a line's object.
func skipToLineEnd(text []byte, at int) int {
	if at = jsontoken.SkipSpace(text, at); !textfile.IsLineEnd(text[at]) {
		return ^at
	}
	return at
}
