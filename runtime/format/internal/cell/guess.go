package cell

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/value"
)

// A Guess narrows down a column's type and spelling by seeing its values.
type Guess struct {
	Tolerant bool // of a value that no candidate reads

	candidates []*Parser // those that have read every value, best first
	values     bool      // there has been one
	sureComma  bool      // one had a comma that cannot be setting thousands apart
}

// GuessType returns a Guess among the types that are inferred.
func GuessType(c Conventions) *Guess {
	g := &Guess{}
	for _, kind := range []value.Kind{value.Boolean, value.BigInt, value.Double, value.Date, value.Timestamp, value.TimestampTZ, value.Time} {
		g.consider(value.Type{Kind: kind}, true, c)
	}
	return g
}

// GuessSpelling returns a Guess among the spellings of p's type.
func GuessSpelling(p *Parser, c Conventions) *Guess {
	g := &Guess{}
	g.consider(p.Type, p.Exact, c)
	return g
}

func (g *Guess) consider(t value.Type, exact bool, c Conventions) {
	g.sureComma = c.Point == DecimalComma
	for _, s := range c.Spellings(t) {
		g.candidates = append(g.candidates, &Parser{Type: t, Exact: exact, Spelling: s})
	}
}

// Add takes a value into account.
func (g *Guess) Add(text string) {
	if g.Tolerant && !slices.ContainsFunc(g.candidates, func(p *Parser) bool { return p.accepts(text) }) {
		return
	}
	g.values = true
	g.candidates = slices.DeleteFunc(g.candidates, func(p *Parser) bool { return !p.accepts(text) })
	g.sureComma = g.sureComma || hasDecimalComma(text)
}

// AddString is Add for a value that its file marks as a string. Only dates and
// times have no other way to be written.
func (g *Guess) AddString(text string) {
	g.candidates = slices.DeleteFunc(g.candidates, func(p *Parser) bool {
		return p.Type.IsNumeric() || p.Type.Kind == value.Boolean
	})
	g.Add(text)
}

// AddCells takes into account those of c that are not NULL.
func (g *Guess) AddCells(c *Cells) {
	for i, null := range c.Nulls {
		if !null && len(g.candidates) > 0 {
			g.Add(c.At(i))
		}
	}
}

// hasDecimalComma is true of 12,5 and 0,125 and 1234,567, but not of 1,234.
func hasDecimalComma(text string) bool {
	whole, fraction, found := strings.Cut(strings.Trim(text, " \t+-"), ",")
	return found && (len(fraction) != 3 || len(whole) > 3 || whole == "0" || whole == "")
}

func (g *Guess) survivors() []*Parser {
	if !g.values {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.candidates), func(p *Parser) bool { return p.decimalComma && !g.sureComma })
}

// Type returns the first type that holds every value so far.
func (g *Guess) Type() value.Type {
	if left := g.survivors(); len(left) > 0 {
		return left[0].Type
	}
	return value.Type{Kind: value.Varchar}
}

// Spelling returns the spelling of the values so far, if only one fits them all.
func (g *Guess) Spelling() (s Spelling, ok bool) {
	if left := g.survivors(); len(left) == 1 {
		return left[0].Spelling, true
	}
	return Spelling{}, false
}

// SawValues reports whether there has been any value.
func (g *Guess) SawValues() bool { return g.values }
