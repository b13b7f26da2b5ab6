package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/jsonpath"
	"github.com/rddc/rddc/runtime/fn/nested"
	"github.com/rddc/rddc/runtime/value"
)

var tryFunctions = []*function{
	define("try", "The argument, or NULL where computing it fails. That may not be within a `CASE`, `coalesce` or subquery. "+
		"There is also `TRY_CAST(x AS type)`.", rule(try, anyType, anyType)),
	define("try_add", "`+`, or NULL on overflow.", trying("+")),
	define("try_subtract", "`-`, or NULL on overflow.", trying("-")),
	define("try_multiply", "`*`, or NULL on overflow.", trying("*")),
	define("try_divide", "`/`, or NULL for a zero divisor.", total(fn.QuotientUnlessZero)),
	define("try_mod", "`%`, or NULL for a zero divisor.", rule(tryRemainder, anyType, anyType, anyType)),
	define("error raise_error", "Fails with the message if it is evaluated, as in `CASE WHEN n < 0 THEN error('negative') ELSE true END`.", checked(fn.Raise)),
}

// NewTryCast returns TRY_CAST(x AS to), which is NULL where the cast, but not x, would fail.
func NewTryCast(x Expr, to Type) (Expr, error) {
	if isUndecided(x) {
		x.(*Param).T = Varchar
	}
	x = settled(x)
	switch from := x.Type(); {
	case from == to:
		return x, nil
	case from.Kind == value.Struct && to.Kind == value.Map: // which DuckDB can, so NULL would be wrong
		return NewCast(x, to)
	case from == Unknown || !castable(from, to):
		return Null(to), nil
	case from.IsNested() && to.IsNested():
		return catching(castParts(x, to, func(part Expr, t Type) Expr {
			cast, _ := NewTryCast(part, t) // which refuses no part
			return cast
		}), x), nil
	case from == JSON && to != Varchar:
		return FromJSON(x, to, jsonpath.Trusted, jsonpath.Lenient), nil
	case from == Varchar && to.IsNested():
		return step(nested.TryParse, x, to, to), nil
	case from == Varchar && to.IsFloat():
		return narrowed(step(fn.TryTextToFloat, x, Double, to), to), nil
	case from == Varchar && to.Layout() == value.Ints && to != TimestampTZ:
		return fromWord(step(fn.TryTextToInt, x, BigInt, to), to), nil
	}
	return catching(&Cast{X: x, T: to}, x), nil
}

// catching returns e with each call giving NULL in place of an error, down to the given
// operands. Since calls are strict, that NULL is then the result of them all.
func catching(e Expr, outside ...Expr) Expr {
	if slices.Contains(outside, e) || Total(e) {
		return e
	}
	if cast, ok := e.(*Cast); ok {
		return catching(cast.Expand(), outside...)
	}
	if !strict(e) {
		return e
	}
	e = MapOperands(e, func(x Expr) Expr { return catching(x, outside...) })
	if call, ok := e.(*Call); ok && !call.Func.Total && call.Func.Closure == nil {
		f := *call.Func
		f.Catches, f.Total = true, true
		return &Call{Func: intern(f), Args: call.Args, Static: call.Static, T: call.T}
	}
	return e
}

func try(s site) (Expr, error) {
	e := catching(s.args[0])
	if !Total(e) {
		return nil, typeErrorf("try cannot catch a failure within a CASE, coalesce, AND, OR, subquery or Go function").
			hintf("put try around the part that can fail")
	}
	return e, nil
}

func trying(operator string) overload {
	return rule(func(s site) (Expr, error) {
		e, err := s.resolve(operator, s.args...)
		if err != nil {
			return nil, err
		}
		return catching(e, s.args...), nil
	}, anyType, anyType, anyType)
}

func tryRemainder(s site) (Expr, error) {
	divisor, err := s.resolve("nullifzero", s.args[1])
	if err != nil {
		return nil, err
	}
	return trying("%").bind(s.with(s.args[0], divisor))
}
