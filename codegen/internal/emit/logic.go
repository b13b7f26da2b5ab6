package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"
)

// Not returns !e.
func Not(e *Expr) *Expr {
	switch {
	case e == True || e == False:
		return Bool(e == False)
	case e.negated != nil:
		return e.negated
	}
	not := Prefix("!", e)
	not.negated = e
	return not
}

// And returns the terms joined by &&. They must have no effect but to fail.
func And(terms ...*Expr) *Expr { return junction("&&", True, "==", terms) }

// Or is And for ||.
func Or(terms ...*Expr) *Expr { return junction("||", False, "!=", terms) }

// junction leaves nothing that go vet would remark on: no repeats, and no two terms
// that compare one thing with different constants by the operator pin.
//
//	x == 1 && x == 2  →  false
func junction(op string, neutral *Expr, pin string, terms []*Expr) *Expr {
	var kept []*Expr
	seen, pinned, code := map[string]bool{neutral.shape(): true}, map[string]string{}, jen.Null()
	for _, term := range flatten(op, terms) {
		if term == Not(neutral) {
			return term
		}
		shape := term.shape()
		if seen[shape] {
			continue
		}
		if subject, value, ok := term.comparesWithConstant(pin); ok {
			if other, again := pinned[subject]; again && other != value {
				return Not(neutral)
			}
			pinned[subject] = value
		}
		if len(kept) > 0 {
			code.Op(op)
		}
		seen[shape], kept = true, append(kept, term)
		code.Add(term.operand(precedence[op]))
	}
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	}
	return compose(code, precedence[op], op, kept...)
}

func flatten(op string, terms []*Expr) (flat []*Expr) {
	for _, term := range terms {
		if term.op == op {
			flat = append(flat, term.parts...)
		} else {
			flat = append(flat, term)
		}
	}
	return flat
}

// comparesWithConstant returns the shape of x and the text of c if e is x op c or c op x.
func (e *Expr) comparesWithConstant(op string) (subject, value string, ok bool) {
	switch {
	case e.op != op:
	case e.parts[1].fixed:
		return e.parts[0].shape(), e.parts[1].op, true
	case e.parts[0].fixed:
		return e.parts[1].shape(), e.parts[0].op, true
	}
	return "", "", false
}

// shape returns a text that two expressions share only if their code is the same.
func (e *Expr) shape() string {
	var text strings.Builder
	var write func(*Expr)
	write = func(e *Expr) {
		text.WriteString(e.op + "(")
		for _, part := range e.parts {
			write(part)
		}
		text.WriteString(")")
	}
	write(e)
	return text.String()
}
