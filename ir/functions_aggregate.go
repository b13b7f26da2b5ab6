package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/sketch"
	"github.com/rddc/rddc/runtime/value"
)

const aggregateIntro = "Each takes `DISTINCT`, `ORDER BY` and `FILTER`, as in `first(x ORDER BY day DESC) FILTER (WHERE x > 0)`. " +
	"Without `ORDER BY`, values come in the order of the table; after a join or a grouping, in one that is not promised."

var aggregateFunctions = []*function{
	aggregate("count", "The number of rows, as `count(*)`, or of values that are not NULL. Several arguments count where none is, as in Spark.",
		rule(func(s site) (Expr, error) { return s.add(Count, nil, BigInt), nil }, BigInt), rule(count, BigInt, anyType),
		rule(countRows, BigInt, anyType, anyType).repeated()),
	aggregate("count_if countif", "The number of values that are true.", rule(sumOfIntegers, BigInt, Boolean)),
	aggregate("sum", "The sum. That of integers is an error if it does not fit a BIGINT; that of DECIMALs has 38 digits.",
		rule(sumOfIntegers, BigInt, Boolean), rule(sumOfIntegers, BigInt, BigInt),
		rule(sum, Double, Double), rule(sum, anyDecimal, anyDecimal)),
	aggregate("avg mean", "The arithmetic mean.", rule(mean, Double, BigInt), rule(mean, Double, Double), rule(mean, Double, anyDecimal),
		rule(meanTime, Timestamp, Timestamp), rule(keep(spanMean), Interval, Interval)),
	aggregate("min", "The least value.", rule(keep(Min), anyType, anyType)),
	aggregate("max", "The greatest value.", rule(keep(Max), anyType, anyType)),
	aggregate("any_value", "The first value that is not NULL.", rule(keepEnd(First, minBy), anyType, anyType)),
	aggregate("first arbitrary", "The first value, even if it is NULL. As in Spark, a second argument `true` passes over NULLs.", ends(first, minBy)...),
	aggregate("last", "Like `first`, from the other end.", ends(last, maxBy)...),
	aggregate("arg_min argmin min_by", "The first argument in the row where the second is least. Unlike in Spark, both must not be NULL.",
		rule(keepBy(minBy), anyType, anyType, anyType)),
	aggregate("arg_max argmax max_by", "Like `arg_min`, where the second is greatest.", rule(keepBy(maxBy), anyType, anyType, anyType)),
	aggregate("arg_min_null", "Like `arg_min`, but the first argument may be NULL.", rule(evenNull(keepBy(minBy)), anyType, anyType, anyType)),
	aggregate("arg_max_null", "Like `arg_max`, but the first argument may be NULL.", rule(evenNull(keepBy(maxBy)), anyType, anyType, anyType)),
	aggregate("bool_and every", "Whether all values are true.", rule(keep(Min), Boolean, Boolean)),
	aggregate("bool_or", "Whether any value is true.", rule(keep(Max), Boolean, Boolean)),
	aggregate("bit_and", "The bits that all values have.", ofBits(commonBits)...),
	aggregate("bit_or", "The bits that any value has.", ofBits(anyBits)...),
	aggregate("bit_xor", "The bits that an odd number of values have.", ofBits(oddBits)...),
	aggregate("product", "The product.", rule(keep(product), Double, Double)),
	aggregate("fsum kahan_sum sumkahan", "The sum, with what rounding loses made up for.", rule(keep(carefulSum), Double, Double)),
	aggregate("favg", "The mean by `fsum`.", rule(carefulMean, Double, Double)),
	aggregate("approx_count_distinct", "The number of distinct values: exact up to 256, and then with a standard error of 1.6%, in 4 KiB. "+
		"Spark's second argument is ignored.", rule(estimateDistinct, BigInt, anyType), rule(estimateDistinct, BigInt, anyType, Double)),
}

// The primitives that feed a state.
var (
	narrowSum = &AggFunc{Name: "sum", Kind: Folds, State: fn.Sum{}, Adds: true, Exact: true, Total: wideSum}
	sum19     = &AggFunc{Name: "sum", Kind: Folds, State: fn.Sum19{}, Exact: true, Total: wideSum}
	wideSum   = &AggFunc{Name: "sum", Kind: Folds, State: fn.WideSum{}, Exact: true}
	floatSum  = &AggFunc{Name: "sum", Kind: Folds, State: fn.FloatSum{}, Adds: true, Total: &AggFunc{Name: "sum", Kind: Folds, State: fn.FloatSum{}}}
	tally     = &AggFunc{Name: "total", Kind: Folds, State: fn.Tally{}, Exact: true}

	spanMean   = &AggFunc{Name: "avg", Kind: Folds, State: fn.SpanMean{}, Exact: true}
	carefulSum = &AggFunc{Name: "fsum", Kind: Folds, State: fn.CarefulSum{}}
	product    = &AggFunc{Name: "product", Kind: Folds, State: fn.Product{}}
	commonBits = &AggFunc{Name: "bit_and", Kind: Folds, State: fn.CommonBits{}, Exact: true}
	anyBits    = &AggFunc{Name: "bit_or", Kind: Folds, State: fn.AnyBits{}, Exact: true}
	oddBits    = &AggFunc{Name: "bit_xor", Kind: Folds, State: fn.OddBits{}, Exact: true}
	distinct   = &AggFunc{Name: "approx_count_distinct", Kind: Folds, State: sketch.Distinct{}, Exact: true, Gathers: true, Bulky: true, Batch: sketch.Batch{}}
)

// The primitives that keep a value which depends on the order of the rows.
var (
	first = &AggFunc{Name: "first", Kind: KeepsFirst}
	last  = &AggFunc{Name: "last", Kind: KeepsLast}
	minBy = &AggFunc{Name: "min_by", Kind: KeepsLeast}
	maxBy = &AggFunc{Name: "max_by", Kind: KeepsMost}
)

func (s site) add(f *AggFunc, arg Expr, t Type) *Column { return s.addWith(f, arg, nil, t) }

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

func countRows(s site) (Expr, error) {
	keys := make([]Expr, len(s.args))
	for i, arg := range s.args {
		x, err := typed(arg)
		if err != nil {
			return nil, err
		}
		keys[i] = keyOf(x, false)
	}
	return s.add(Count, joinTexts(keys...), BigInt), nil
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

// keepBy binds an aggregate that chooses its first argument by its second.
func keepBy(f *AggFunc) binder {
	return func(s site) (Expr, error) {
		x, err := typed(s.args[0])
		if err != nil {
			return nil, err
		}
		by, err := typed(s.args[1])
		if err != nil {
			return nil, err
		}
		return s.addWith(f, x, by, x.Type()), nil
	}
}

// keepEnd binds an aggregate that keeps a value at one end of the rows, or of their ORDER BY.
func keepEnd(unordered, ordered *AggFunc) binder {
	return func(s site) (Expr, error) {
		if len(s.order) == 0 {
			return keep(unordered)(s)
		}
		key, err := rankKeyOf(s.order)
		if err != nil {
			return nil, err
		}
		return keepBy(ordered)(s.with(s.args[0], key))
	}
}

// evenNull lets an aggregate that chooses a row choose one whose value is NULL. If the row
// that it chooses among all has a value, that is also the row that it chooses among those that do.
func evenNull(choose binder) binder {
	return func(s site) (Expr, error) {
		x, err := choose(s)
		if err != nil {
			return nil, err
		}
		arg, _ := typed(s.args[0])
		isNull, err := choose(s.with(append([]Expr{&IsNull{arg}}, s.args[1:]...)...))
		return If(isNull, Null(x.Type()), x), err
	}
}

func ends(unordered, ordered *AggFunc) []overload {
	choose := keepEnd(unordered, ordered)
	flagged := func(s site) (Expr, error) {
		switch c, ok := constant(s.args[1]); {
		case !ok:
			return nil, typeErrorf("the second argument of %s must be a constant", s.name)
		case c.Value == true:
			return choose(s)
		}
		return evenNull(choose)(s)
	}
	return []overload{rule(evenNull(choose), anyType, anyType), rule(flagged, anyType, anyType, Boolean)}
}

func ofBits(f *AggFunc) []overload {
	return forTypes(slices.Concat(integerTypes, unsignedTypes[:3]), func(t Type) overload { return rule(keep(f), t, t) })
}

func estimateDistinct(s site) (Expr, error) {
	x, err := typed(s.args[0])
	if err != nil {
		return nil, err
	}
	switch x = orderable(x); x.Type().Layout() {
	case value.Strings:
		x = step(sketch.HashText, x, BigInt)
	case value.Wides:
		x = step(sketch.HashWide, x, BigInt)
	}
	return &Coalesce{[]Expr{s.add(distinct, x, BigInt), Int(0)}}, nil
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

func meanTime(s site) (Expr, error) {
	x := s.args[0]
	return retyped(s.with(s.addSum(inLayout(x)), s.add(Count, x, BigInt)).call(Func{Impl: fn.WholeMean}, BigInt), Timestamp), nil
}

func carefulMean(s site) (Expr, error) {
	return Resolve("/", []Expr{s.add(carefulSum, s.args[0], Double), s.add(Count, s.args[0], BigInt)})
}
