package lex

import "strings"

// A Cursor reads a run of tokens, and steps over a Group as one.
//
// Its methods take phrases: lower-case keywords and symbols with single spaces
// between them, in which "(" stands for a Group.
type Cursor struct {
	Rest []Token
	end  Token // what follows Rest, for errors to point at
}

// Cursor returns a cursor over the statement's tokens.
func (s Statement) Cursor() *Cursor {
	c := &Cursor{Rest: s.Tokens}
	if n := len(s.Tokens); n > 0 {
		c.end.Start, c.end.End = s.Tokens[n-1].End, s.Tokens[n-1].End
	}
	return c
}

// Enter returns a cursor over the inside of a Group or Brackets.
func (t Token) Enter() *Cursor {
	return &Cursor{Rest: t.Inner, end: Token{Text: closers[t.Text], Start: t.End - 1, End: t.End}}
}

// Done reports whether no token is left.
func (c *Cursor) Done() bool { return len(c.Rest) == 0 }

// Peek returns the token i places ahead, or one of kind End.
func (c *Cursor) Peek(i int) Token {
	if i < len(c.Rest) {
		return c.Rest[i]
	}
	return c.end
}

// Next consumes one token.
func (c *Cursor) Next() Token {
	t := c.Peek(0)
	if !c.Done() {
		c.Rest = c.Rest[1:]
	}
	return t
}

// At reports whether one of the phrases comes next.
func (c *Cursor) At(phrases ...string) bool {
	ahead := *c
	return ahead.Accept(phrases...)
}

// Accept consumes the first of the phrases that comes next, if any does.
func (c *Cursor) Accept(phrases ...string) bool {
	for _, phrase := range phrases {
		for i := 0; ; i++ {
			word, rest, more := strings.Cut(phrase, " ")
			if !c.Peek(i).Is(word) {
				break
			}
			if phrase = rest; !more {
				c.Rest = c.Rest[i+1:]
				return true
			}
		}
	}
	return false
}

// Expect consumes the phrase, which must come next.
func (c *Cursor) Expect(phrase string) {
	if !c.Accept(phrase) {
		panic(c.Expected(strings.ToUpper(phrase)))
	}
}

// Expected returns the syntax error for finding the next token in place of what.
func (c *Cursor) Expected(what string) *Error {
	return c.Peek(0).Unexpected().WithHint("expected " + what)
}

// Take consumes the next token, which must be of the given kind.
func (c *Cursor) Take(kind Kind, what string) Token {
	if c.Peek(0).Kind != kind {
		panic(c.Expected(what))
	}
	return c.Next()
}

// Name consumes the next token, which must be a name.
func (c *Cursor) Name() Token {
	if !c.Peek(0).IsName() {
		panic(c.Expected("a name"))
	}
	return c.Next()
}

// Names consumes a list of names in parentheses, if a Group comes next.
func (c *Cursor) Names() []Token {
	if !c.At("(") {
		return nil
	}
	var names []Token
	for _, item := range c.Next().Enter().List() {
		names = append(names, item.Name())
		item.Finish()
	}
	return names
}

// Directions are the phrases that may follow a key of ORDER BY.
var Directions = []string{"asc", "desc", "nulls first", "nulls last"}

// Direction consumes [ASC | DESC] [NULLS FIRST | NULLS LAST].
func (c *Cursor) Direction() (desc, nullsFirst bool) {
	return !c.Accept("asc") && c.Accept("desc"), !c.Accept("nulls last") && c.Accept("nulls first")
}

// Finish checks that no token is left.
func (c *Cursor) Finish() {
	if !c.Done() {
		panic(c.Peek(0).Unexpected())
	}
}

// Until consumes the tokens up to the first place where stop is true, or all of
// them, and returns a cursor over those.
func (c *Cursor) Until(stop func(*Cursor) bool) *Cursor {
	all := c.Rest
	for !c.Done() && !stop(c) {
		c.Next()
	}
	end := c.Peek(0)
	end.Kind = End
	return &Cursor{Rest: all[:len(all)-len(c.Rest)], end: end}
}

// UpTo is Until one of the phrases.
func (c *Cursor) UpTo(phrases ...string) *Cursor {
	return c.Until(func(c *Cursor) bool { return c.At(phrases...) })
}

// List consumes the rest as one or more items between commas, none of them
// empty. A comma may follow the last.
func (c *Cursor) List() []*Cursor {
	var items []*Cursor
	for len(items) == 0 || !c.Done() {
		item := c.UpTo(",")
		if item.Done() {
			panic(item.end.Unexpected())
		}
		items = append(items, item)
		c.Next()
	}
	return items
}
