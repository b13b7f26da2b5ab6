package ir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/value"
)

// A TypeError says, in words for users, why an expression has no meaning.
type TypeError struct {
	Message string
	Hint    string // may be empty
}

func (e *TypeError) Error() string { return e.Message }

func typeErrorf(format string, args ...any) *TypeError {
	return &TypeError{Message: fmt.Sprintf(format, args...)}
}

func (e *TypeError) hintf(format string, args ...any) *TypeError {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Resolve returns the expression that applies a scalar function, named in lower
// case, or an operator. It picks the overload that DuckDB would, casts the
// arguments to it, and gives each undecided Param the type that it takes there.
func Resolve(name string, args []Expr) (Expr, error) {
	if IsAggregate(name) {
		return nil, typeErrorf("the aggregate %s cannot be used here", name)
	}
	return resolve(site{name: name, args: args})
}

// An Ordering is one item of the ORDER BY or WITHIN GROUP of an aggregate.
type Ordering struct {
	X                Expr
	Desc, NullsFirst bool
}

// An AggAdder returns the column, of type t, of an [Agg] with the given parts.
type AggAdder func(f *AggFunc, arg, with Expr, t Type) *Column

// ResolveAggregate is like [Resolve] for an aggregate; count with no arguments
// is count(*). It calls add for each primitive aggregate that it needs, and
// returns an expression over the columns that add gave it.
func ResolveAggregate(name string, args []Expr, order []Ordering, add AggAdder) (Expr, error) {
	if !IsAggregate(name) {
		return nil, typeErrorf("%s is not an aggregate", name)
	}
	return resolve(site{name: name, args: args, order: order, addWith: add})
}

func resolve(s site) (Expr, error) {
	f := rowFor(s)
	if f == nil {
		return nil, typeErrorf("there is no function %s", s.name)
	}
	o, err := choose(s, f.overloads)
	if err != nil {
		return nil, err
	}
	args := slices.Clone(s.args)
	for i, arg := range args {
		t := o.param(i)
		if t == anyDecimal {
			if t, err = decimalFor(arg, s.args); err != nil {
				return nil, err
			}
			if t == Unknown { // a NULL has no precision to give the result
				return Null(Unknown), nil
			}
		}
		if t != anyType {
			if args[i], err = passedAs(arg, t); err != nil {
				return nil, err
			}
		}
	}
	written := s.args
	s.name, s.written, s.args = f.names[0], s.name, args
	e, err := o.bind(s)
	if err != nil {
		return nil, err
	}
	return settled(keepingZone(e, written, args)), CheckType(e.Type())
}

// decimalFor returns the type that one of the arguments has as a decimal. A
// Param takes that of the decimal beside it.
func decimalFor(arg Expr, args []Expr) (Type, error) {
	if !isUndecided(arg) {
		return asDecimal(arg.Type()), nil
	}
	for _, other := range args {
		if other.Type().Kind == value.Decimal {
			return other.Type(), nil
		}
	}
	return Unknown, undecided(arg)
}

func (s site) subject() string {
	if isSymbol(s.name) {
		return "the operator " + s.name
	}
	return s.name
}

func (s site) types() string {
	names := make([]string, len(s.args))
	for i, arg := range s.args {
		if names[i] = arg.Type().String(); arg.Type() == anyLambda {
			names[i] = describeType(anyLambda)
		} else if isUndecided(arg) {
			names[i] = "@" + arg.(*Param).Name
		}
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func describeOverloads(overloads []overload) string {
	lists := make([]string, len(overloads))
	for i, o := range overloads {
		lists[i] = o.describeParams()
	}
	last := len(lists) - 1
	if last == 0 {
		return lists[0]
	}
	return strings.Join(lists[:last], ", ") + " or " + lists[last]
}

func (o overload) describeParams() string {
	var names []string
	for _, t := range o.params {
		names = append(names, describeType(t))
	}
	if o.variadic {
		names = append(names, "...")
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func describeType(t Type) string {
	switch t {
	case anyType:
		return "ANY"
	case anyDecimal:
		return "DECIMAL"
	case anyLambda:
		return "LAMBDA"
	}
	return t.String()
}
