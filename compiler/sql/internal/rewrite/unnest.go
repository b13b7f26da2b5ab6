package rewrite

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// Unnest is a call that makes rows of a list or a map, or columns of a struct: m(arguments).
type Unnest struct {
	Function  string // one of generators, without _outer
	Outer     bool   // a row with no elements is kept
	Recursive bool
}

// UnnestTable is such a call in FROM: (SELECT m(arguments) AS label).
type UnnestTable struct {
	Unnest
	Ordinality bool
	Alias      string // which also names the column of unnest
}

var generators = setOf("unnest unlist generate_subscripts explode explode_outer posexplode posexplode_outer inline inline_outer")

func generator(name lex.Token, c *lex.Cursor) (marker Unnest, args piece) {
	marker.Function, marker.Outer = strings.CutSuffix(strings.Replace(name.Key(), "unlist", "unnest", 1), "_outer")
	all := c.List()
	if last := all[len(all)-1]; len(all) > 1 && marker.Function == "unnest" && last.Accept("recursive :=", "recursive =>") {
		if marker.Recursive = last.Accept("true"); !marker.Recursive {
			last.Expect("false")
		}
		last.Finish()
		all = all[:len(all)-1]
	}
	return marker, each(all, expression)
}

// unnestTable rewrites a call of one of the generators in FROM, whose arguments come next in c.
func unnestTable(name lex.Token, c *lex.Cursor) piece {
	unnest, args := generator(name, c.Next().Enter())
	marker := UnnestTable{Unnest: unnest, Ordinality: c.Accept("with ordinality")}
	marker.Alias = aliasAhead(*c)
	return selecting(name, call(name, marker, args))
}

func selecting(at lex.Token, x piece) piece {
	return parenthesised(at, keyword(at, "SELECT"), labelled(at, x))
}

// beforeList reports whether ANY or ALL, after a comparison, has a list in place of a query.
func beforeList(p *pass, after *lex.Cursor) bool {
	return len(p.out) > 0 && slices.Contains([]string{"=", "<>", "!=", "<", "<=", ">", ">="}, p.out[len(p.out)-1].keyword) &&
		after.At("(") && !isQuery(after.Peek(0))
}

// ofElements rewrites ANY (list) as ANY (SELECT unnest(list)), which is what DuckDB means by it.
func ofElements(quantifier string) action {
	return func(p *pass, t lex.Token) {
		p.emit(keyword(t, quantifier), selecting(t, call(t, Unnest{Function: "unnest"}, expression(p.in.Next().Enter()))))
	}
}

// withoutLateralViews spells Hive's LATERAL VIEW [OUTER] f(x) t AS a, b as CROSS JOIN f[_outer](x) AS t(a, b).
func withoutLateralViews(c *lex.Cursor) {
	var out []lex.Token
	for !c.Done() {
		at := c.Peek(0)
		if !c.Accept("lateral view") {
			out = append(out, c.Next())
			continue
		}
		word := func(text string) lex.Token { return at.Implies(lex.Word, text) }
		outer, function := c.Accept("outer"), c.Name()
		if !generators[function.Key()] {
			panic(function.Unsupported("a LATERAL VIEW of " + function.Text).WithHint("use explode, posexplode or inline"))
		}
		if outer && function.Key() != "unnest" {
			function.Text = strings.TrimSuffix(function.Key(), "_outer") + "_outer"
		} else if outer {
			function.Text = "explode_outer"
		}
		out = append(out, word("cross"), word("join"), function, c.Take(lex.Group, "arguments in parentheses"), word("as"), word(function.Text))
		if atBareAlias(c) && !c.At("lateral view") {
			out[len(out)-1] = c.Next()
		}
		if c.Accept("as") {
			names := lex.Token{Kind: lex.Group, Text: "(", Start: at.Start, End: at.End, Inner: []lex.Token{c.Name()}}
			for c.At(",") {
				names.Inner = append(names.Inner, c.Next(), c.Name())
			}
			out = append(out, names)
		}
	}
	c.Rest = out
}
