package lex

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	escapePattern = regexp.MustCompile(`(?s)\\([0-7]{1,3}|x[[:xdigit:]]{1,2}|u[[:xdigit:]]{4}|.)`)
	escapeString  = regexp.MustCompile(`(?s)^[eE]'((?:[^'\\]|\\.|'')*)'`)
	escapeOrQuote = regexp.MustCompile(`(?s)''|\\.`)
	dollarQuote   = regexp.MustCompile(`^\$([\pL_][\pL\d_]*)?\$`)
	controls      = map[byte]string{'b': "\b", 'f': "\f", 'n': "\n", 'r': "\r", 't': "\t"}
)

// Unescape replaces the backslash escapes of a text. DuckDB, unlike Hive, has none for Unicode.
func Unescape(text string, unicode bool) string {
	return escapePattern.ReplaceAllStringFunc(text, func(escape string) string {
		letter, digits := escape[1], escape[2:]
		switch {
		case '0' <= letter && letter <= '7':
			n, _ := strconv.ParseUint(escape[1:], 8, 16)
			return string([]byte{byte(n)})
		case letter == 'x' && digits != "":
			n, _ := strconv.ParseUint(digits, 16, 8)
			return string([]byte{byte(n)})
		case letter == 'u' && digits != "" && unicode:
			n, _ := strconv.ParseUint(digits, 16, 16)
			return string(rune(n))
		case controls[letter] != "":
			return controls[letter]
		}
		return escape[1:]
	})
}

// startsSpecialString reports whether s begins with E'…', r'…' or $tag$…$tag$.
func startsSpecialString(s string) bool {
	return len(s) > 1 && (s[1] == '\'' && strings.IndexByte("eErR", s[0]) >= 0 || s[0] == '$' && dollarQuote.MatchString(s))
}

func (s *scanner) specialString(t *Token) *Error {
	rest := s.text[s.pos:]
	t.Kind = String
	switch rest[0] {
	case 'r', 'R': // Spark's raw string is what a plain one is here
		s.pos++
		return s.quoted(t, "string")
	case '$':
		quote := dollarQuote.FindString(rest)
		if text, _, closed := strings.Cut(rest[len(quote):], quote); closed {
			t.Text, s.pos = text, s.pos+len(text)+2*len(quote)
			return nil
		}
	default:
		if match := escapeString.FindStringSubmatch(rest); match != nil {
			text := escapeOrQuote.ReplaceAllStringFunc(match[1], func(pair string) string { return `\` + pair[1:] })
			t.Text, s.pos = Unescape(text, false), s.pos+len(match[0])
			return nil
		}
	}
	s.pos = len(s.text)
	return t.Errorf("this string is never closed")
}
