package jsontoken

import (
	"bytes"
	"iter"
	"sync"
)

// padding is a line end, and room for the longest look ahead.
const padding = "\n               "

// Pad copies a document over dst, as one line with padding. Positions stay as they
// were: its line ends become tabs, which are space or wrong just where those are.
func Pad(dst []byte, document string) []byte {
	text := append(append(dst[:0], document...), padding...)
	line := text[:len(document)]
	if bytes.IndexByte(line, '\n') >= 0 || bytes.IndexByte(line, '\r') >= 0 {
		for i, c := range line {
			if c == '\n' || c == '\r' {
				line[i] = '\t'
			}
		}
	}
	return text
}

// IsPadded reports whether text is a document and then padding.
func IsPadded(text []byte, document string) bool {
	return len(text) == len(document)+len(padding) && string(text[:len(document)]) == document
}

// SkipEnd passes from the end of a padded document's value to the end of the document.
// It hands on a position that is already negative.
func SkipEnd(text []byte, at int) int {
	if at < 0 {
		return at
	}
	if at = SkipSpace(text, at); text[at] != '\n' {
		return ^at
	}
	return at
}

// skipDocument passes all of a padded document.
func skipDocument(text []byte) int {
	end, _ := SkipValue(text, SkipSpace(text, 0), 0)
	return SkipEnd(text, end)
}

var copies = sync.Pool{New: func() any { return new([]byte) }}

// Valid reports whether a document is JSON.
func Valid(document string) bool {
	text := copies.Get().(*[]byte)
	defer copies.Put(text)
	*text = Pad(*text, document)
	return skipDocument(*text) >= 0
}

// A Value is where a value lies in a text.
type Value struct {
	Start, End int
	Kind       Kind
}

// ValueAt returns the value at a position of a text that has been checked.
func ValueAt(text []byte, at int) Value {
	end, kind := SkipValue(text, at, 0)
	return Value{at, end, kind}
}

// Members yields what is in the array or object at a position of a text that has been
// checked. A key has its quotes, and is nil in an array.
func Members(text []byte, at int) iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		for isObject := text[at] == '{'; text[at] != ']' && text[at] != '}'; {
			if at = SkipSpace(text, at+1); text[at] == ']' || text[at] == '}' {
				return
			}
			var key []byte
			if isObject {
				keyEnd, start := SkipKey(text, at)
				key, at = text[at:keyEnd], start
			}
			v := ValueAt(text, at)
			if !yield(key, v) {
				return
			}
			at = SkipSpace(text, v.End)
		}
	}
}

// Content returns what a checked string, such as a key, stands for. Without escapes,
// that is a part of it.
func Content(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') >= 0 {
		return AppendString(nil, quoted)
	}
	return quoted[1 : len(quoted)-1]
}
