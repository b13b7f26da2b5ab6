package ir

import (
	"strings"

	"github.com/rddc/rddc/runtime/fn/nested"
	"github.com/rddc/rddc/runtime/value"
)

const lambdaIntro = "A lambda is written `lambda x: x + 1` or `x -> x + 1`. It may have one more parameter, for the element's position."

var lambdaFunctions = []*function{
	define("list_transform array_transform list_apply array_apply apply", "What the lambda gives for each element.", transforming(lambdaPosition)),
	define("transform", "`list_transform`, but as in Spark a position counts from 0.", transforming(nil)),
	define("list_filter array_filter filter", "The elements for which the lambda is true.", filtering),
	define("list_reduce array_reduce reduce", "What the lambda makes of a total and each element in turn. The total starts as the last argument, "+
		"or else as the first element.", rule(reduce, anyType, anyList, anyLambda), rule(reduce, anyType, anyList, anyLambda, anyType)),
	define("aggregate", "`list_reduce` with Spark's order of arguments.",
		rule(func(s site) (Expr, error) { return reduce(s.with(s.args[0], s.args[2], s.args[1])) }, anyType, anyList, anyType, anyLambda)),
	define("exists", "Whether the lambda is true for any element, as OR has it.", quantifying(False, AnyOf)),
	define("forall", "Whether the lambda is true for all elements, as AND has it.", quantifying(True, AllOf)),
}

const listAggregateIntro = "Each is the aggregate of that name over the elements of one list."

var listAggregates = []*function{
	define("list_count", "The number of elements that are not NULL.", ofList(Func{Impl: nested.Count, Total: true}, BigInt)),
	define("list_sum", "The sum.", rule(listSum, anyType, anyList)),
	define("list_avg", "The mean.", rule(listMean, Double, anyList)),
	define("list_min array_min", "The least.", listExtreme(1)),
	define("list_max array_max", "The greatest.", listExtreme(-1)),
	define("list_first", "The first element, even if it is NULL.", elementAt.given(1, int64(1))),
	define("list_last", "The last element, even if it is NULL.", elementAt.given(1, int64(-1))),
	define("list_any_value", "The first element that is not NULL.", combining(func(total, _ Expr) Expr { return total })),
	define("list_bool_and", "Whether all are true.", ofTruths(AllOf)),
	define("list_bool_or", "Whether any is true.", ofTruths(AnyOf)),
	define("list_string_agg", "The elements as text, with a comma or the given separator between them.", joiningElements.given(1, ","), joiningElements),
	define("list_aggregate list_aggr array_aggregate array_aggr", "The function above that a constant names, as in `list_aggregate(l, 'sum')`.",
		rule(listAggregate, anyType, anyList, Varchar), rule(listAggregate, anyType, anyList, Varchar, Varchar)),
}

var joiningElements = rule(joinPresentElements, Varchar, anyList, Varchar)

// transforming offers a lambda the given position, or else one from 0.
func transforming(position Expr) overload {
	return rule(func(s site) (Expr, error) {
		from := position
		if from == nil {
			from, _ = s.resolve("-", lambdaPosition, Int(1))
		}
		c, err := s.close(1, 1, elementIn(s.args[0]), from)
		if err != nil {
			return nil, err
		}
		return s.transformed(s.args[0], c), nil
	}, anyList, anyList, anyLambda)
}

// closeCondition binds a lambda that tests the elements of the first argument.
func (s site) closeCondition() (closure, error) {
	c, err := s.close(1, 1, elementIn(s.args[0]), lambdaPosition)
	if err == nil {
		c.body, err = NewCast(c.body, Boolean)
	}
	return c, err
}

var filtering = rule(func(s site) (Expr, error) {
	c, err := s.closeCondition()
	if err != nil {
		return nil, err
	}
	return s.with(s.args[0]).applying(nested.Filter, s.args[0].Type(), c), nil
}, anyList, anyList, anyLambda)

func quantifying(initial Expr, join func(...Expr) Expr) overload {
	return rule(func(s site) (Expr, error) {
		c, err := s.closeCondition()
		if err != nil {
			return nil, err
		}
		c.body = join(fromItem(lambdaTotal, Boolean), c.body)
		return s.folded(s.args[0], initial, c), nil
	}, Boolean, anyList, anyLambda)
}

// reduce binds its lambda twice if need be, because the total has a type that holds the lambda's result too.
func reduce(s site) (Expr, error) {
	list, t := s.args[0], s.args[0].Type().Elem()
	if len(s.args) > 2 {
		if t = s.args[2].Type(); isUndecided(s.args[2]) {
			return nil, undecided(s.args[2])
		}
	}
	bind := func() (closure, error) {
		return s.close(1, 2, fromItem(lambdaTotal, t), elementIn(list), lambdaPosition)
	}
	c, err := bind()
	if err != nil {
		return nil, err
	}
	if wider, mixErr := commonType(t, c.body.Type(), choosing); mixErr == nil && wider != t {
		if t = wider; t.Kind == value.Decimal {
			t = widest(int(t.Scale))
		}
		if len(s.args) == 2 {
			list = convert(list, value.ListOf(t))
		}
		if c, err = bind(); err != nil {
			return nil, err
		}
	}
	if c.body, err = NewCast(c.body, t); err != nil {
		return nil, err
	}
	if len(s.args) > 2 {
		return s.folded(list, convert(settled(s.args[2]), t), c), nil
	}
	return fromItem(s.with(list).applying(nested.Reduce, itemType, c), t), nil
}

// combined folds the elements that are not NULL, as values of type t, or gives NULL if there are none.
func (s site) combined(t Type, combine func(total, element Expr) Expr) Expr {
	if t == Unknown {
		return Null(t)
	}
	total, element := fromItem(lambdaTotal, t), convert(elementIn(s.args[0]), t)
	return s.folded(s.args[0], Null(t), closed(&Case{
		Whens: []When{{&IsNull{total}, element}, {&IsNull{element}, total}},
		Else:  combine(total, element),
	}))
}

func combining(combine func(total, element Expr) Expr) overload {
	return rule(func(s site) (Expr, error) { return s.combined(s.args[0].Type().Elem(), combine), nil }, anyType, anyList)
}

func ofTruths(join func(...Expr) Expr) overload {
	return rule(func(s site) (Expr, error) {
		return s.combined(Boolean, func(total, element Expr) Expr { return join(total, element) }), nil
	}, Boolean, value.ListOf(Boolean))
}

// sumAs adds up a list, in the given type if its elements are integers.
func (s site) sumAs(integers Type) (Expr, error) {
	t := basicFor(s.args[0].Type().Elem())
	switch {
	case t.IsInteger() || t == Boolean || t == Unknown:
		t = integers
	case t.IsFloat():
		t = Double
	case t.Kind == value.Decimal:
		t = widest(int(t.Scale))
	default:
		return nil, typeErrorf("%s takes a list of numbers, not %s", s.name, s.args[0].Type())
	}
	return s.combined(t, func(total, element Expr) Expr {
		sum, _ := s.resolve("+", total, element)
		return sum
	}), nil
}

func listSum(s site) (Expr, error) { return s.sumAs(BigInt) }

func listMean(s site) (Expr, error) {
	sum, err := s.sumAs(widest(0))
	if err == nil {
		err = s.checkCopies(2)
	}
	if err != nil {
		return nil, err
	}
	return s.resolve("/", convert(sum, Double), s.call(Func{Impl: nested.Count, Total: true}, BigInt))
}

func listExtreme(sign int) overload {
	return rule(func(s site) (Expr, error) {
		return fromItem(s.call(Func{Impl: nested.Extreme, Total: true}, itemType, sign), s.args[0].Type().Elem()), nil
	}, anyType, anyList)
}

func listAggregate(s site) (Expr, error) {
	const offered = "count sum avg min max first last any_value bool_and bool_or string_agg"
	name, _ := constantText(s.args[1])
	for known := range strings.FieldsSeq(offered) {
		if strings.EqualFold(name, known) {
			return s.resolve("list_"+known, append(s.args[:1:1], s.args[2:]...)...)
		}
	}
	return nil, typeErrorf("%s takes one of these names, as a constant: %s", s.name, strings.ReplaceAll(offered, " ", ", ")).
		hintf("for any other aggregate, write (SELECT median(x) FROM unnest(list) t(x))")
}
