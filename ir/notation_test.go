package ir

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rddc/rddc/runtime/value"
)

// A notation reads the expressions of the function tests, since this package
// cannot import the SQL front end. Operators are written as calls, +(1, 2);
// $DATE is a column of that type; and x::TYPE is a cast.
type notation struct {
	tokens  []string
	columns Columns
	params  []*Param
	aggs    []string // the primitive aggregates asked for
}

var notationToken = regexp.MustCompile(`'[^']*'|::|DECIMAL\(\d+,\d+\)|-?\d+|@?\w+|[$(),]|[^\s\w()]+`)

func (n *notation) read(text string) (Expr, error) {
	n.tokens = append(notationToken.FindAllString(text, -1), "")
	return n.expr()
}

func (n *notation) next() (token string) {
	token, n.tokens = n.tokens[0], n.tokens[1:]
	return token
}

func (n *notation) take(token string) bool { return n.tokens[0] == token && n.next() == token }

func (n *notation) expr() (Expr, error) {
	e, err := n.operand()
	for err == nil && n.take("::") {
		e, err = NewCast(e, typeNamed(n.next()))
	}
	return e, err
}

func (n *notation) operand() (Expr, error) {
	token := n.next()
	if i, err := strconv.ParseInt(token, 10, 32); err == nil {
		return &Const{T: Integer, Value: int32(i), Literal: true}, nil
	}
	switch {
	case token == "NULL":
		return Null(Unknown), nil
	case token == "$":
		return n.columns.New("x", typeNamed(n.next())), nil
	case token[0] == '\'':
		return &Const{T: Varchar, Value: token[1 : len(token)-1], Literal: true}, nil
	case token[0] == '@':
		n.params = append(n.params, &Param{Name: token[1:]})
		return n.params[len(n.params)-1], nil
	}
	var args []Expr
	for n.take("("); !n.take(")"); n.take(",") {
		arg, err := n.expr()
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	if op, ok := map[string]CompareOp{"=": Eq, "<": Lt, "same": Same}[token]; ok {
		return NewCompare(op, args[0], args[1])
	}
	if IsAggregate(token) {
		return ResolveAggregate(token, args, nil, n.add)
	}
	return Resolve(token, args)
}

func (n *notation) add(f *AggFunc, _, _ Expr, t Type) *Column {
	name := f.Name
	if f.State != nil {
		name = fmt.Sprintf("%T", f.State)
	}
	n.aggs = append(n.aggs, name)
	return n.columns.New(f.Name, t)
}

func typeNamed(name string) Type {
	var precision, scale int
	if _, err := fmt.Sscanf(name, "DECIMAL(%d,%d)", &precision, &scale); err == nil {
		return value.DecimalOf(precision, scale)
	}
	for t := Unknown; ; t.Kind++ {
		if t.String() == name {
			return t
		}
	}
}

// run evaluates e as a job would, or returns false if it needs a row.
func run(e Expr) (c *Const, ok bool) {
	ok = true
	Walk(e, func(x Expr) {
		switch x.(type) {
		case *Column, *Param:
			ok = false
		}
	})
	if !ok {
		return nil, false
	}
	return runConstant(e), true
}

func runConstant(e Expr) *Const {
	isTrue := func(e Expr) bool { return runConstant(e).Value == true }
	switch e := e.(type) {
	case *Coalesce:
		for _, arg := range e.Args {
			if c := runConstant(arg); c.Value != nil {
				return c
			}
		}
		return Null(e.Type())
	case *Case:
		for _, when := range e.Whens {
			if isTrue(when.If) {
				return runConstant(when.Then)
			}
		}
		return runConstant(e.Else)
	case *Param: // the time
		return &Const{T: Timestamp, Value: value.Micros(0)}
	case *Not:
		if x := runConstant(e.X); x.Value != nil {
			return Bool(x.Value == false)
		}
		return Null(Boolean)
	case *IsNull:
		return Bool(runConstant(e.X).Value == nil)
	case *Or: // these two occur only as conditions, where NULL is as good as false
		return Bool(slices.ContainsFunc(e.Terms, isTrue))
	case *And:
		return Bool(!slices.ContainsFunc(e.Terms, func(term Expr) bool { return !isTrue(term) }))
	}
	e = MapOperands(e, func(x Expr) Expr { return runConstant(x) })
	if c, ok := Fold(e).(*Const); ok {
		return c
	}
	return &Const{T: e.Type(), Value: valueOf(e)}
}

// outcome describes what becomes of an expression.
func outcome(text string) string {
	var n notation
	e, err := n.read(text)
	if typeError := new(TypeError); errors.As(err, &typeError) {
		return strings.TrimSuffix("refused: "+typeError.Message+"; "+typeError.Hint, "; ")
	}
	var c *Const
	var isConstant bool
	if err := attempt(func() { c, isConstant = run(e) }); err != nil {
		return "fails: " + err.Error()
	}
	if isConstant {
		return fmt.Sprintf("%s [%s]", e.Type(), value.Format(c.Value, c.T))
	}
	notes := []string{e.Type().String()}
	if call, ok := e.(*Call); ok {
		notes = append(notes, "by "+goName(call.Func.Impl))
	}
	if Total(e) {
		notes = append(notes, "total")
	}
	for _, p := range n.params {
		notes = append(notes, fmt.Sprintf("@%s %s", p.Name, p.T))
	}
	return strings.Join(append(notes, n.aggs...), ", ")
}

func mustRead(t *testing.T, text string) Expr {
	t.Helper()
	e, err := new(notation).read(text)
	if err != nil {
		t.Fatal(text, err)
	}
	return e
}
