package ir

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

var aggregateFunctions = []*function{
	aggregate("count", "The number of rows, as `count(*)`, or of values that are not NULL.",
		rule(func(s site) (Expr, error) { return s.add(Count, nil, BigInt), nil }, BigInt), rule(count, BigInt, anyType)),
	aggregate("count_if countif", "The number of values that are true.", rule(sumOfIntegers, BigInt, Boolean)),
	aggregate("sum", "The sum. That of integers is an error if it does not fit a BIGINT; that of DECIMALs has 38 digits.",
		rule(sumOfIntegers, BigInt, Boolean), rule(sumOfIntegers, BigInt, BigInt),
		rule(sum, Double, Double), rule(sum, anyDecimal, anyDecimal)),
	aggregate("avg mean", "The arithmetic mean.", rule(mean, Double, BigInt), rule(mean, Double, Double), rule(mean, Double, anyDecimal)),
	aggregate("min", "The least value.", rule(keep(Min), anyType, anyType)),
	aggregate("max", "The greatest value.", rule(keep(Max), anyType, anyType)),
	aggregate("any_value", "One of the values.", rule(keep(First), anyType, anyType)),
	aggregate("bool_and", "Whether all values are true.", rule(keep(Min), Boolean, Boolean)),
	aggregate("bool_or", "Whether any value is true.", rule(keep(Max), Boolean, Boolean)),
	aggregate("var_samp variance", "The variance of a sample; NULL for one value.", variance(ofSample)),
	aggregate("var_pop", "The variance of a population.", variance(ofPopulation)),
	aggregate("stddev_samp stddev", "The standard deviation of a sample; NULL for one value.", deviation(ofSample)),
	aggregate("stddev_pop", "The standard deviation of a population.", deviation(ofPopulation)),
}

// The primitives that feed a state.
var (
	narrowSum = &AggFunc{Name: "sum", Kind: Folds, State: fn.Sum{}, Exact: true, Total: wideSum}
	sum19     = &AggFunc{Name: "sum", Kind: Folds, State: fn.Sum19{}, Exact: true, Total: wideSum}
	wideSum   = &AggFunc{Name: "sum", Kind: Folds, State: fn.WideSum{}, Exact: true}
	floatSum  = &AggFunc{Name: "sum", Kind: Folds, State: fn.FloatSum{}, Total: &AggFunc{Name: "sum", Kind: Folds, State: fn.FloatSum{}}}
	tally     = &AggFunc{Name: "total", Kind: Folds, State: fn.Tally{}, Exact: true}
	spread    = &AggFunc{Name: "spread", Kind: Folds, State: fn.Spread{}}
)

func aggregate(names, doc string, overloads ...overload) *function {
	f := define(names, doc, overloads...)
	f.aggregate = true
	return f
}

// typed returns an argument of any type as one that has a type.
func typed(x Expr) (Expr, error) {
	if isUndecided(x) {
		return nil, undecided(x)
	}
	if x.Type() == Unknown {
		return Null(Integer), nil
	}
	return settled(x), nil
}

func count(s site) (Expr, error) {
	x, err := typed(s.args[0])
	if err != nil {
		return nil, err
	}
	return s.add(Count, x, BigInt), nil
}

func keep(f *AggFunc) binder {
	return func(s site) (Expr, error) {
		x, err := typed(s.args[0])
		if err != nil {
			return nil, err
		}
		return s.add(f, x, x.Type()), nil
	}
}

// addSum adds the sum of a DOUBLE, a BIGINT or a decimal. That of a BIGINT is a
// decimal too, so that sum and avg can share it.
func (s site) addSum(x Expr) *Column {
	switch t := x.Type(); {
	case t == Double:
		return s.add(floatSum, x, Double)
	case !isWide(t):
		return s.add(narrowSum, x, widest(scaleOf(x)))
	case t.Precision == value.MaxNarrowDigits+1:
		return s.add(sum19, x, widest(scaleOf(x)))
	}
	return s.add(wideSum, x, widest(scaleOf(x)))
}

func sum(s site) (Expr, error) { return s.addSum(s.args[0]), nil }

func sumOfIntegers(s site) (Expr, error) {
	whole := s.addSum(convert(s.args[0], BigInt))
	return site{name: "bigint", args: []Expr{whole}}.call(Func{Impl: fn.SumToInt64}, BigInt), nil
}

func mean(s site) (Expr, error) {
	x := s.args[0]
	s = s.with(s.addSum(x), s.add(Count, x, BigInt))
	if x.Type() == Double {
		return Resolve("/", s.args)
	}
	return s.call(Func{Impl: fn.Mean, Total: true}, Double, scaleOf(x)), nil
}

// The degrees of freedom that estimating the mean uses up.
const (
	ofPopulation = 0
	ofSample     = 1
)

func variance(lost int64) overload {
	bind := func(s site) (Expr, error) {
		squares, n := s.add(spread, s.args[0], Double), s.add(Count, s.args[0], BigInt)
		quotient := s.with(squares, n).call(Func{Impl: fn.Variance, Total: true}, Double, lost)
		return If(&Compare{Op: Gt, Left: n, Right: Int(lost)}, quotient, Null(Double)), nil
	}
	return rule(bind, Double, Double)
}

func deviation(lost int64) overload {
	bind := func(s site) (Expr, error) {
		v, err := variance(lost).bind(s)
		if err != nil {
			return nil, err
		}
		return Resolve("sqrt", []Expr{v})
	}
	return rule(bind, Double, Double)
}
