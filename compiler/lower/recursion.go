package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// recursion lowers both inputs into one exchange, and finds the stages that each round must run.
func (l *lowerer) recursion(p *ir.Recursion, counted ir.Expr) *ir.Exchange {
	rounds := &ir.Rounds{Distinct: p.Distinct, Enough: p.Enough, Counted: counted}
	x := &ir.Exchange{Layout: rounds, Cols: p.Cols}
	l.recursions[p.Seeds[0]] = x
	anchor := l.project(p.Anchor, renames(p.Cols, p.Seeds), demand{})
	earlier := len(l.program.Stages)
	step := l.project(p.Step, renames(p.Cols, p.Sources), demand{})
	between := slices.Clone(l.program.Stages[earlier:])
	l.complete(x, p, slices.Concat(anchor, step))

	stages := slices.Concat(between, step)
	varies := varying(x, stages)
	for _, s := range stages {
		if !varies[s] {
			continue
		}
		if s.Round == nil { // or else it belongs to a recursion within this one
			s.Round = x
		}
		for _, input := range inputs(s) {
			if !varies[input] && !slices.Contains(rounds.Invariants, input) {
				rounds.Invariants = append(rounds.Invariants, input)
			}
		}
	}
	return x
}

func (l *lowerer) frontier(p *ir.Frontier) []pipeline {
	x := l.recursions[p.Seeds[0]]
	return then([]pipeline{{Source: &ir.Newest{Of: x}}}, &ir.Compute{Defs: renames(p.Cols, x.Cols)})
}

func inputs(s *ir.Stage) []*ir.Exchange {
	switch source := s.Source.(type) {
	case *ir.Read:
		return append(s.JoinTables(), source.From)
	case *ir.Newest:
		return append(s.JoinTables(), source.Of)
	}
	return s.JoinTables()
}

// varying returns the stages and exchanges that differ from one round of x to the next. A
// stage does if it touches such an exchange, and so then does each that it changes.
func varying(x *ir.Exchange, stages []*ir.Stage) map[any]bool {
	varies := map[any]bool{x: true}
	for known := 0; len(varies) > known; {
		known = len(varies)
		for _, s := range stages {
			if !varies[s.Sink] && !varies[s.Round] && !slices.ContainsFunc(inputs(s), func(x *ir.Exchange) bool { return varies[x] }) {
				continue
			}
			if varies[s] = true; s.Sink != nil {
				varies[s.Sink] = true
			}
			for _, table := range s.JoinTables() {
				if table.Layout.(*ir.JoinTable).Flagged {
					varies[table] = true
				}
			}
		}
	}
	return varies
}
