package ir

import (
	"math"

	"github.com/rddc/rddc/runtime/fn/gather"
	"github.com/rddc/rddc/runtime/value"
)

var collectFunctions = []*function{
	aggregate("list array_agg", "The list of the values, with their NULLs.", rule(listOfAll, anyList, anyType)),
	aggregate("collect_list", "As in Spark: without NULLs, and empty over no rows.", rule(collect(false), anyList, anyType)),
	aggregate("collect_set", "The same without repeats.", rule(collect(true), anyList, anyType)),
	aggregate("histogram", "The map from each value to how often it occurs.", rule(histogram, anyMap, anyType)),
	aggregate("json_group_array", "The JSON array of the values, with their NULLs.", rule(listOfAll, anyList, anyType).as(JSON)),
	aggregate("json_group_object", "The JSON object of a key and a value from each row.", rule(groupObject, JSON, anyType, anyType)),
	aggregate("min", "The list of the `n` least values.", rule(top(false), anyList, anyType, BigInt)),
	aggregate("max", "The list of the `n` greatest values.", rule(top(true), anyList, anyType, BigInt)),
	aggregate("arg_min argmin min_by", "The list of the first argument in the `n` rows where the second is least.", rule(top(false), anyList, anyType, anyType, BigInt)),
	aggregate("arg_max argmax max_by", "The same from the other end.", rule(top(true), anyList, anyType, anyType, BigInt)),
}

var gatherSet = &AggFunc{Name: "gather_set", Kind: Folds, State: gather.Texts{}, Exact: true, Gathers: true, OfSet: true}

// presentItem returns x as an item, or NULL if it is.
func presentItem(x Expr) Expr {
	if either, ok := itemOf(x).(*Coalesce); ok {
		return either.Args[0]
	}
	return If(&IsNull{x}, Null(itemType), itemOf(x))
}

func (s site) listOf(gathered, most Expr, elem Type) Expr {
	return s.with(gathered, most).call(Func{Impl: gather.List}, value.ListOf(elem))
}

var noLimit = Int(math.MaxInt64)

func listOfAll(s site) (Expr, error) {
	x, err := typed(s.args[0])
	if err != nil {
		return nil, err
	}
	items, err := s.gatherInOrder(itemOf(x))
	if err != nil {
		return nil, err
	}
	return s.listOf(items, noLimit, x.Type()), nil
}

func collect(distinct bool) binder {
	return func(s site) (Expr, error) {
		x, err := typed(s.args[0])
		if err != nil {
			return nil, err
		}
		var items Expr
		if distinct && len(s.order) == 0 {
			items = s.add(gatherSet, presentItem(x), Varchar)
		} else if items, err = s.gatherInOrder(presentItem(x)); err != nil {
			return nil, err
		}
		list := orEmpty(s.listOf(items, noLimit, x.Type()))
		if distinct {
			return s.resolve("list_distinct", list)
		}
		return list, nil
	}
}

func groupObject(s site) (Expr, error) {
	key, err := NewCast(s.args[0], Varchar)
	if err != nil {
		return nil, err
	}
	member, err := jsonObject(s.with(key, s.args[1]))
	if err != nil {
		return nil, err
	}
	member, _ = s.resolve("list_slice", retyped(member, Varchar), Int(2), Int(-2)) // without its braces
	members, err := s.resolve("string_agg", member)
	if err != nil {
		return nil, err
	}
	return retyped(joinTexts(textConst("{"), members, textConst("}")), JSON), nil
}

func histogram(s site) (Expr, error) {
	x, err := typed(s.args[0])
	if err != nil {
		return nil, err
	}
	return s.with(s.gather(presentItem(x))).call(Func{Impl: gather.Histogram}, value.MapOf(x.Type(), UBigInt)), nil
}

// top binds an aggregate whose last argument is a count, and whose last but one the key.
func top(desc bool) binder {
	return func(s site) (Expr, error) {
		last := len(s.args) - 1
		if err := s.checkFixed("count", s.args[last]); err != nil {
			return nil, err
		}
		x, err := typed(s.args[0])
		if err != nil {
			return nil, err
		}
		by, err := typed(s.args[last-1])
		if err != nil {
			return nil, err
		}
		return s.listOf(s.addWith(gatherSorted, presentItem(x), keyOf(by, desc), Varchar), s.args[last], x.Type()), nil
	}
}
