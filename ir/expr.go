package ir

import "slices"

// An Expr computes one value from a row. Operands already have the types that
// their operator takes: every conversion is an explicit Cast.
type Expr interface{ Type() Type }

// A Const is a value known at compile time.
type Const struct {
	T     Type
	Value any // of the Go type that T's kind names, or nil for NULL

	// Literal marks a string or integer just as the user wrote it. Such a
	// constant adapts to the type of what it meets, as in day >= '2026-01-01'.
	Literal bool
}

// A Param is a value given when the query runs. It is never NULL. All uses of a
// name share one Param, whose type is Unknown until a use decides it.
type Param struct {
	Name string
	T    Type
}

// A Call applies a function. It is NULL if any argument is, and otherwise only if
// the function is Partial.
type Call struct {
	Func   *Func
	Args   []Expr
	Static []any // Go constants passed after Args, such as a decimal's scale
	T      Type
}

// A Cast converts X to another type, and fails if the value does not fit.
type Cast struct {
	X Expr
	T Type
}

// CompareOp is a comparison operator.
type CompareOp uint8

// The comparisons. Same is IS NOT DISTINCT FROM, the only one that is never NULL.
const (
	Eq CompareOp = iota
	Ne
	Lt
	Le
	Gt
	Ge
	Same
)

// Flip returns the operator that gives the same answer for swapped operands.
func (op CompareOp) Flip() CompareOp { return [...]CompareOp{Eq, Ne, Gt, Ge, Lt, Le, Same}[op] }

// Negate returns the operator that gives the opposite answer. Same has none.
func (op CompareOp) Negate() CompareOp { return [...]CompareOp{Ne, Eq, Ge, Gt, Le, Lt}[op] }

// A Compare compares two values of one type. NaN equals itself and is highest.
type Compare struct {
	Op          CompareOp
	Left, Right Expr
}

// And is true if all of its terms are, in three-valued logic.
type And struct{ Terms []Expr }

// Or is true if any of its terms is, in three-valued logic.
type Or struct{ Terms []Expr }

// Not negates X; NULL stays NULL.
type Not struct{ X Expr }

// IsNull is true if X is NULL, and otherwise false.
type IsNull struct{ X Expr }

// In tests X against a list of constants of X's type, none of them NULL.
type In struct {
	X    Expr
	List []*Const
}

// A Case gives the result of its first true When, and evaluates no other result.
type Case struct {
	Whens []When
	Else  Expr // never nil
}

// A When is one arm of a Case.
type When struct{ If, Then Expr }

// Coalesce gives its first argument that is not NULL, and evaluates no later one.
type Coalesce struct{ Args []Expr }

// SubqueryKind says what a Subquery makes of its rows.
type SubqueryKind uint8

// The kinds of subquery.
const (
	// Scalar gives Value for the only row, NULL for none, and fails for more.
	Scalar SubqueryKind = iota
	// Exists is true if there is a row. It has no Value.
	Exists
	// Any is the three-valued OR of Value over the rows. IN and ALL are made of it.
	Any
)

// A Subquery is a plan used as a value. Plan may use the columns of enclosing
// queries. For Scalar, Value is a column of Plan; for Any, it is a comparison
// between columns of Plan and expressions of the enclosing query.
//
// One *Subquery may occur several times in the expressions of one operator, as
// in (SELECT …) BETWEEN a AND b, but never in two operators. The optimiser
// replaces every Subquery with a join.
type Subquery struct {
	Kind  SubqueryKind
	Plan  Plan
	Value Expr
}

// Type implements Expr.
func (e *Column) Type() Type { return e.T }

// Type implements Expr.
func (e *Const) Type() Type { return e.T }

// Type implements Expr.
func (e *Param) Type() Type { return e.T }

// Type implements Expr.
func (e *Call) Type() Type { return e.T }

// Type implements Expr.
func (e *Cast) Type() Type { return e.T }

// Type implements Expr.
func (*Compare) Type() Type { return Boolean }

// Type implements Expr.
func (*And) Type() Type { return Boolean }

// Type implements Expr.
func (*Or) Type() Type { return Boolean }

// Type implements Expr.
func (*Not) Type() Type { return Boolean }

// Type implements Expr.
func (*IsNull) Type() Type { return Boolean }

// Type implements Expr.
func (*In) Type() Type { return Boolean }

// Type implements Expr.
func (e *Case) Type() Type { return e.Else.Type() }

// Type implements Expr.
func (e *Coalesce) Type() Type { return e.Args[0].Type() }

// Type implements Expr.
func (e *Subquery) Type() Type {
	if e.Kind == Scalar {
		return e.Value.Type()
	}
	return Boolean
}

// The Boolean constants.
var (
	True  = &Const{T: Boolean, Value: true}
	False = &Const{T: Boolean, Value: false}
)

// Null returns the NULL of type t.
func Null(t Type) *Const { return &Const{T: t} }

// Int returns n as a BIGINT.
func Int(n int64) *Const { return &Const{T: BigInt, Value: n} }

// Bool returns True or False.
func Bool(b bool) *Const {
	if b {
		return True
	}
	return False
}

// IsConst reports whether e is a constant with the given value; nil asks for NULL.
func IsConst(e Expr, v any) bool {
	c, ok := e.(*Const)
	return ok && c.Value == v
}

// AllOf returns the conjunction of the terms: True for none.
func AllOf(terms ...Expr) Expr {
	switch len(terms) {
	case 0:
		return True
	case 1:
		return terms[0]
	}
	return &And{terms}
}

// AnyOf returns the disjunction of the terms: False for none.
func AnyOf(terms ...Expr) Expr {
	switch len(terms) {
	case 0:
		return False
	case 1:
		return terms[0]
	}
	return &Or{terms}
}

// If returns CASE WHEN cond THEN then ELSE otherwise END.
func If(cond, then, otherwise Expr) Expr {
	return &Case{Whens: []When{{cond, then}}, Else: otherwise}
}

// NotNull returns e IS NOT NULL.
func NotNull(e Expr) Expr { return &Not{&IsNull{e}} }

// TestedNotNull returns c if e is c IS NOT NULL, and otherwise nil.
func TestedNotNull(e Expr) *Column {
	if not, ok := e.(*Not); ok {
		if test, ok := not.X.(*IsNull); ok {
			c, _ := test.X.(*Column)
			return c
		}
	}
	return nil
}

// Conjuncts returns the terms that must all be true for e to be true.
func Conjuncts(e Expr) []Expr {
	and, ok := e.(*And)
	if !ok {
		if IsConst(e, true) {
			return nil
		}
		return []Expr{e}
	}
	var terms []Expr
	for _, term := range and.Terms {
		terms = append(terms, Conjuncts(term)...)
	}
	return terms
}

// Weakened returns each branch with only those of its conjuncts that keep accepts, or
// TRUE if there are none. Wherever the disjunction holds, one of them does.
func (or *Or) Weakened(keep func(Expr) bool) []Expr {
	branches := make([]Expr, len(or.Terms))
	for i, branch := range or.Terms {
		branches[i] = AllOf(slices.DeleteFunc(slices.Clone(Conjuncts(branch)), func(e Expr) bool { return !keep(e) })...)
	}
	return branches
}
