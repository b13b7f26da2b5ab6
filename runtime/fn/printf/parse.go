// Package printf writes values by a format: C's, such as %5.2f, or Python's, such as {:5.2f}.
// The compiler splits the format, so a job only writes each value by its [Spec].
package printf

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

// A Spec says how to write one value.
type Spec struct {
	Verb, Align, Sign byte // 0 for the default
	Fill              rune
	Width, Precision  int // the second is -1 if not given

	Alternate, Zeros, Thousands bool
	Unsigned                    bool // a negative integer is written as its bits
}

// A Piece is a literal text and then, unless Arg is negative, the argument with that index.
type Piece struct {
	Text string
	Arg  int
	Spec Spec
}

const maxWidth = 1_000_000

type parser struct {
	format, rest string
	next         int // argument
}

func (p *parser) fail(why string) { fn.Failf("the format %s %s", fn.Quote(p.format), why) }

// take consumes and returns one of the bytes, or returns 0.
func (p *parser) take(oneOf string) (c byte) {
	if p.rest != "" && strings.IndexByte(oneOf, p.rest[0]) >= 0 {
		c, p.rest = p.rest[0], p.rest[1:]
	}
	return c
}

// number returns -1 if there is none.
func (p *parser) number() int {
	const digits = "0123456789"
	n := -1
	for c := p.take(digits); c != 0; c = p.take(digits) {
		if n = max(n, 0)*10 + int(c-'0'); n > maxWidth {
			p.fail("has a number above a million")
		}
	}
	return n
}

// argument returns the index, or the next one in turn if that is negative.
func (p *parser) argument(index int) int {
	if index < 0 {
		index, p.next = p.next, p.next+1
	}
	return index
}

// split cuts a format at the special bytes. One that is doubled stands for itself.
func split(format, special string, field func(*parser) (int, Spec)) (pieces []Piece) {
	p, text := &parser{format: format, rest: format}, []byte{}
	for p.rest != "" {
		c := p.rest[0]
		switch p.rest = p.rest[1:]; {
		case strings.IndexByte(special, c) < 0 || p.take(string(c)) != 0:
			text = append(text, c)
		case c != special[0]:
			p.fail("has a } that closes nothing")
		default:
			arg, spec := field(p)
			pieces, text = append(pieces, Piece{string(text), arg, spec}), text[:0]
		}
	}
	return append(pieces, Piece{Text: string(text), Arg: -1})
}

// SplitC splits a format of printf, or fails.
func SplitC(format string) []Piece {
	return split(format, "%", func(p *parser) (int, Spec) {
		start, s := p.rest, Spec{Align: '>', Fill: ' ', Precision: -1}
		position := p.number()
		if position < 1 || p.take("$") == 0 {
			p.rest, position = start, 0
		}
		for flag := p.take("-+ #0,"); flag != 0; flag = p.take("-+ #0,") {
			s.setFlag(flag)
		}
		if s.Width = max(p.number(), 0); p.take(".") != 0 {
			s.Precision = max(p.number(), 0)
		}
		for p.take("hlzjtL") != 0 {
			continue
		}
		if s.Verb = p.take("diuoxXbcsfFeEgG"); s.Verb == 0 {
			p.fail("has a % that is not followed by one of diuoxXbcsfFeEgG%")
		}
		if s.Unsigned = strings.IndexByte("uoxX", s.Verb) >= 0; s.Verb == 'i' || s.Verb == 'u' {
			s.Verb = 'd'
		}
		return p.argument(position - 1), s
	})
}

func (s *Spec) setFlag(flag byte) {
	switch flag {
	case '-':
		s.Align = '<'
	case '#':
		s.Alternate = true
	case '0':
		s.Zeros = true
	case ',':
		s.Thousands = true
	default:
		s.Sign = max(s.Sign, flag)
	}
}

// SplitBraces splits a format of Python's kind, or fails.
func SplitBraces(format string) []Piece {
	return split(format, "{}", func(p *parser) (int, Spec) {
		arg, s := p.argument(p.number()), Spec{Fill: ' ', Precision: -1}
		if p.take(":") != 0 {
			if fill, size := utf8.DecodeRuneInString(p.rest); fill != '}' && strings.IndexAny(p.rest[size:], "<>^") == 0 {
				s.Fill, p.rest = fill, p.rest[size:]
			}
			s.Align, s.Sign, _ = p.take("<>^"), p.take("+ "), p.take("-")
			s.Alternate, s.Zeros, s.Width, s.Thousands = p.take("#") != 0, p.take("0") != 0, max(p.number(), 0), p.take(",") != 0
			if p.take(".") != 0 {
				s.Precision = max(p.number(), 0)
			}
			s.Verb = p.take("doxXbcsfFeEgG")
		}
		if p.take("}") == 0 {
			p.fail("has a field that is not of the form {[index][:[[fill]align][sign][#][0][width][,][.precision][type]]}")
		}
		return arg, s
	})
}

// Allow fails unless s has one of the verbs, or none.
func (s Spec) Allow(verbs, what string) {
	if strings.IndexByte(verbs, cmp.Or(s.Verb, verbs[0])) < 0 {
		fn.Failf("cannot write %s by the format's %q", what, s.Verb)
	}
}
