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

func (o overload) param(i int) Type { return o.params[min(i, len(o.params)-1)] }

// choose returns the overload whose implicit casts cost least.
func choose(s site, overloads []overload) (overload, error) {
	// An operator suggests that its operands are alike, so there a Param goes by
	// the costs. Elsewhere it must have the same type in all that fit best.
	guess := isSymbol(s.name) && slices.ContainsFunc(s.args, func(arg Expr) bool { return arg.Type() != Unknown })
	var best []overload
	var least int
	for _, o := range overloads {
		switch cost, ok := o.cost(s.args, guess); {
		case !ok:
		case best == nil || cost < least:
			best, least = []overload{o}, cost
		case cost == least:
			best = append(best, o)
		}
	}
	switch len(best) {
	case 0:
		return overload{}, typeErrorf("%s does not take %s", s.subject(), s.types()).
			hintf("it takes %s", describeOverloads(overloads))
	case 1:
		return best[0], nil
	}
	if i := slices.IndexFunc(s.args, isUndecided); i >= 0 {
		return overload{}, undecided(s.args[i])
	}
	return overload{}, typeErrorf("%s is ambiguous for %s", s.subject(), s.types()).
		hintf("use CAST to choose among %s", describeOverloads(best))
}

// cost adds up the costs of casting the arguments to o, if they can be.
func (o overload) cost(args []Expr, chargeParams bool) (sum int, ok bool) {
	if len(args) < len(o.params) || len(args) > len(o.params) && !o.variadic {
		return 0, false
	}
	for i, arg := range args {
		cost, ok := castCost(arg, o.param(i))
		if !ok && o.anyTime {
			ok = (o.param(i) == Date || o.param(i) == Timestamp) && castable(arg.Type(), o.param(i))
		}
		if !ok {
			return 0, false
		}
		if chargeParams || !isUndecided(arg) {
			sum += cost
		} else if isPattern(o.param(i)) { // which could not give it a type
			sum++
		}
	}
	return sum, true
}

// castCost says whether x casts implicitly to a parameter's type, and at what
// cost. The numbers rank overloads as DuckDB does.
func castCost(x Expr, to Type) (cost int, ok bool) {
	const (
		textLiteralCost    = 20
		integerLiteralBias = -90
	)
	if cost, ok := otherCastCost(x.Type(), to); ok && x.Type() != to {
		return cost, true
	}
	switch from := x.Type(); {
	case to == anyType || from.Kind == to.Kind:
		return 0, true
	case isTextLiteral(x):
		return textLiteralCost, to != anyDecimal && !isPattern(to)
	case isLiteralOf(x, to):
		return targetCost(to) + integerLiteralBias, true
	default:
		return targetCost(to), from == Unknown || widens(from, to)
	}
}

func targetCost(t Type) int {
	switch t.Kind {
	case value.BigInt:
		return 101
	case value.Integer:
		return 102
	case value.Double:
		return 104
	case value.Decimal:
		return 105
	case value.Timestamp:
		return 120
	case value.TimestampS, value.TimestampMS, value.TimestampNS, value.TimestampTZ:
		return 125
	case value.Varchar:
		return 149
	}
	return 110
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
