package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// symbols has each symbol before its prefixes.
var symbols = []string{
	"<=>", "->>", "@>", "<@", "^@", "!~*", "!~", "~*", "::", ":=", "=>", "->", "||", "&&", "<<", ">>", "<=", ">=", "<>", "!=", "==", "//", "**",
	"(", ")", "[", "]", "{", "}", ",", ";", ".", ":", "+", "-", "*", "/", "%", "^", "&", "|", "~", "!", "<", ">", "=",
}

type scanner struct {
	text string
	pos  int
}

// next returns the next token, of kind End after the last. It moves on even
// after an error, so that later statements are still found.
func (s *scanner) next() (Token, *Error) {
	if err := s.skipSpace(); err != nil {
		return Token{Kind: Symbol, Start: err.Offset, End: s.pos}, err
	}
	t := Token{Start: s.pos}
	err := s.scan(&t)
	t.End = s.pos
	if err == nil && t.Kind != Comment && !utf8.ValidString(t.Text) {
		err = t.Errorf("the text is not valid UTF-8")
	}
	return t, err
}

func (s *scanner) scan(t *Token) *Error {
	rest := s.text[s.pos:]
	switch {
	case rest == "":
	case strings.HasPrefix(rest, "--"):
		t.Kind, t.Text = Comment, s.take(func(r rune) bool { return r != '\n' && r != '\r' })[2:]
	case rest[0] == '\'':
		t.Kind = String
		return s.quoted(t, "string")
	case rest[0] == '"' || rest[0] == '`':
		t.Kind = Quoted
		return s.quoted(t, "name")
	case startsDigit(rest), rest[0] == '.' && startsDigit(rest[1:]):
		s.number(t)
	case startsSpecialString(rest):
		return s.specialString(t)
	case startsWord(rest):
		t.Kind, t.Text = Word, s.take(inWord)
		if len(t.Text) == 1 && strings.ContainsAny(t.Text, "bBnNxX") && s.accept("'") {
			s.pos--
			return t.Unsupported("the string prefix " + t.Text).WithHint("in a plain '...' string, a backslash is only a backslash")
		}
	case strings.IndexByte("@:$", rest[0]) >= 0 && startsWord(rest[1:]) && (rest[0] != ':' || !isSeparator(s.text[:s.pos])):
		s.pos++
		t.Kind, t.Text = Param, s.take(inWord)
	default:
		return s.symbol(t)
	}
	return nil
}

// skipSpace passes over white space and block comments, which nest.
func (s *scanner) skipSpace() *Error {
	for {
		s.take(func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
		start := s.pos
		if !s.accept("/*") {
			return nil
		}
		for depth := 1; depth > 0; {
			switch {
			case s.pos == len(s.text):
				return &Error{Offset: start, Message: "this comment is never closed"}
			case s.accept("/*"):
				depth++
			case s.accept("*/"):
				depth--
			default:
				s.pos++
			}
		}
	}
}

func (s *scanner) quoted(t *Token, what string) *Error {
	quote, first := s.text[s.pos:s.pos+1], s.pos+1 // the token may begin with a prefix
	for s.accept(quote) {
		n := strings.Index(s.text[s.pos:], quote)
		if n < 0 {
			s.pos = len(s.text)
			return t.Errorf("this %s is never closed", what).WithHint("a " + quote + " inside it is written twice")
		}
		s.pos += n + 1
	}
	t.Text = strings.ReplaceAll(s.text[first:s.pos-1], quote+quote, quote)
	if t.Kind == Quoted && t.Text == "" {
		return t.Errorf("a name cannot be empty").WithHint("strings take single quotes")
	}
	return nil
}

func (s *scanner) number(t *Token) {
	s.digits()
	if s.accept(".") {
		s.digits()
	}
	if mantissa := s.pos; s.accept("e") || s.accept("E") {
		if !s.accept("+") {
			s.accept("-")
		}
		if !s.digits() {
			s.pos = mantissa
		}
	}
	t.Kind, t.Text = Number, strings.ReplaceAll(s.text[t.Start:s.pos], "_", "")
}

// digits passes over digits with single underscores between them, and reports
// whether there were any.
func (s *scanner) digits() bool {
	start := s.pos
	for startsDigit(s.text[s.pos:]) {
		s.pos++
		if rest := s.text[s.pos:]; strings.HasPrefix(rest, "_") && startsDigit(rest[1:]) {
			s.pos++
		}
	}
	return s.pos > start
}

func (s *scanner) symbol(t *Token) *Error {
	t.Kind = Symbol
	// In "*/*" and "//*", the second character opens a comment.
	rest := s.text[s.pos:]
	if strings.HasPrefix(rest[1:], "/*") {
		rest = rest[:1]
	}
	if len(rest) > 1 && rest[1] == '@' && startsWord(rest[2:]) { // a parameter follows
		rest = rest[:1]
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(rest, symbol) {
			t.Text = symbol
			s.pos += len(symbol)
			return nil
		}
	}
	r, size := utf8.DecodeRuneInString(s.text[s.pos:])
	s.pos += size
	switch r {
	case '?', '$', '@':
		return t.Errorf("a parameter needs a name").WithHint("write @name")
	case '#':
		return t.Unsupported("#").WithHint("comments start with --")
	case utf8.RuneError:
		return t.Errorf("the text is not valid UTF-8")
	}
	return t.Errorf("unexpected character %q", r)
}

func (s *scanner) accept(prefix string) bool {
	ok := strings.HasPrefix(s.text[s.pos:], prefix)
	if ok {
		s.pos += len(prefix)
	}
	return ok
}

// take passes over the characters that satisfy f, and returns them.
func (s *scanner) take(f func(rune) bool) string {
	rest := s.text[s.pos:]
	n := len(rest) - len(strings.TrimLeftFunc(rest, f))
	s.pos += n
	return rest[:n]
}

func startsDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

func startsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return r == '_' || unicode.IsLetter(r)
}

func inWord(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
