package ir

import (
	"unicode/utf8"

	"github.com/rddc/rddc/runtime/fn"
)

type patternCompiler = func(pattern, escape string) *fn.Pattern

// like is the overload that takes a text, a pattern and an escape, which is a
// constant of one character or none.
func like(match any, compile patternCompiler) overload {
	bind := func(s site) (Expr, error) {
		text, pattern := s.args[0], s.args[1]
		c, ok := constant(s.args[2])
		if ok && c.Value == nil {
			return Null(Boolean), nil
		}
		if !ok || utf8.RuneCountInString(c.Value.(string)) > 1 {
			return nil, typeErrorf("ESCAPE takes a constant of one character")
		}
		escape := c.Value.(string)
		f := Func{Impl: match, Prepare: compile, Total: escape == ""}
		if c, ok := constant(pattern); ok && c.Value != nil {
			var compiled *fn.Pattern
			if err := refusing(func() { compiled = compile(c.Value.(string), escape) }); err != nil {
				return nil, err
			}
			if simpler, err := withoutPattern(text, compiled.Literals()); simpler != nil || err != nil {
				return simpler, err
			}
			pattern, f.Total = c, true
		}
		return s.with(text, pattern).call(f, Boolean, escape), nil
	}
	return rule(bind, Boolean, Varchar, Varchar, Varchar)
}

// withoutPattern returns a plain test of text that does the work of the pattern
// made of the literals with % between them, or nil if there is none.
func withoutPattern(text Expr, literals []string) (Expr, error) {
	switch n := len(literals); {
	case n == 1:
		return NewCompare(Eq, text, textConst(literals[0]))
	case n == 2 && literals[1] == "":
		return Resolve("starts_with", []Expr{text, textConst(literals[0])})
	case n == 2 && literals[0] == "":
		return Resolve("ends_with", []Expr{text, textConst(literals[1])})
	case n == 3 && literals[0] == "" && literals[2] == "":
		return Resolve("contains", []Expr{text, textConst(literals[1])})
	}
	return nil, nil
}
