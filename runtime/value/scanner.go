package value

import "strings"

// isWord reports whether s is the ASCII word in any case.
func isWord(s, word string) bool { return len(s) == len(word) && strings.EqualFold(s, word) }

func isDigit(c byte) bool { return c-'0' <= 9 }

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// A scanner is the text that a parser has yet to read.
type scanner struct{ rest string }

// trimmed returns a scanner over s without the ASCII space at its ends.
func trimmed(s string) scanner {
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	in := scanner{s}
	in.takeWhile(isSpace)
	return in
}

// take passes over c if it comes next.
func (in *scanner) take(c byte) bool {
	if in.rest == "" || in.rest[0] != c {
		return false
	}
	in.rest = in.rest[1:]
	return true
}

// takeWord passes over the word, in any case, if it comes next.
func (in *scanner) takeWord(word string) bool {
	if len(in.rest) < len(word) || !isWord(in.rest[:len(word)], word) {
		return false
	}
	in.rest = in.rest[len(word):]
	return true
}

// takeSign passes over a sign, if there is one, and reports whether it is a minus.
func (in *scanner) takeSign() (negative bool) { return !in.take('+') && in.take('-') }

// takeWhile returns the longest run of bytes of a class.
func (in *scanner) takeWhile(class func(byte) bool) (run string) {
	n := 0
	for n < len(in.rest) && class(in.rest[n]) {
		n++
	}
	run, in.rest = in.rest[:n], in.rest[n:]
	return run
}

// takeInt reads a number of between least and most digits.
func (in *scanner) takeInt(least, most int) (n int64, ok bool) {
	digits := 0
	for ; digits < most && digits < len(in.rest) && isDigit(in.rest[digits]); digits++ {
		n = n*10 + int64(in.rest[digits]-'0')
	}
	in.rest = in.rest[digits:]
	return n, digits >= least
}
