package ir

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/fn/nested"
	"github.com/rddc/rddc/runtime/value"
)

const listIntro = "Positions count from 1, or back from -1, also in Spark's functions. See [Types](types.md) for the syntax."

var listFunctions = []*function{
	define("list_value list_pack array", "The list of the arguments, NULLs too. Also `[a, b]`.",
		rule(listValue, anyList), rule(listValue, anyList, anyType).repeated()),
	define("list_extract array_extract list_element", "`x[i]`: the element, character, value or field, or NULL if a list or a map has none.",
		elementAt, rule(func(s site) (Expr, error) { return slice(s.with(s.args[0], s.args[1], s.args[1])) }, Varchar, Varchar, BigInt),
		mapLookup, fieldByName, fieldByPosition, another("json_extract", JSON, JSON, Varchar), another("json_extract", JSON, JSON, BigInt)),
	define("list_slice array_slice", "`x[from:to:step]`: the elements or characters between two positions, which are included.",
		sliceOfList, rule(slice, anyList, anyList, BigInt, BigInt, BigInt), rule(slice, Varchar, Varchar, BigInt, BigInt)),
	define("slice", "`n` elements from a position on, as in Spark.", ofList(Func{Impl: nested.Part}, anyList, BigInt, BigInt)),
	define("length len", "The number of elements.", lengthOf(anyList)),
	define("array_length", "The number of elements.", lengthOf(anyList)),
	define("size array_size", "The number of elements or entries, as in Spark.", lengthOf(anyList).as(Integer), lengthOf(anyMap).as(Integer)),
	define("list_contains array_contains list_has array_has", "Whether an element equals the value.", listContains),
	define("in", "`value IN x`, with no parentheses, is `contains(x, value)`. A parameter there is a list.", rule(isIn, Boolean, anyType, anyType)),
	define("contains", "`list_contains`, or `map_contains`.", listContains, mapContains),
	define("list_position list_indexof array_position array_indexof", "Where the value first is, or NULL. A NULL finds a NULL.",
		search(Func{Impl: nested.Position, Total: true}, Integer)),
	define("list_has_any array_has_any arrays_overlap &&", "Whether the lists share an element that is not NULL.", ofLists(nested.HasAny, Boolean)),
	define("list_has_all array_has_all @>", "Whether the first list has each element of the second that is not NULL.", ofLists(nested.HasAll, Boolean)),
	define("<@", "`@>` the other way round.", another("list_has_all", Boolean, anyList, anyList).swapped()),
	define("list_concat list_cat array_concat array_cat", "The elements of each list in turn. A NULL counts as empty.", listConcat),
	define("concat", "`list_concat`.", listConcat),
	define("||", "The elements of both lists.", ofLists(nested.Concat, anyList)),
	define("list_append array_append array_push_back", "The list, which may be NULL, with one more element at its end.", listAppend(0, 1)),
	define("list_prepend array_prepend", "The list, which may be NULL, with one more element at its start.", listAppend(1, 0)),
	define("array_pop_front", "The list without its first element.", sliceOfList.given(2, int64(-1)).given(1, int64(2))),
	define("array_pop_back", "The list without its last element.", sliceOfList.given(2, int64(-2)).given(1, int64(1))),
	define("list_select array_select", "The elements at the given positions, which count only from 1.", pickingBy(nested.Select, BigInt)),
	define("list_where array_where", "The elements at the places where the second list is true.", pickingBy(nested.Where, Boolean)),
	define("list_resize array_resize", "Cuts the list to a length, or brings it there with NULLs or the given value.",
		rule(resize, anyList, anyList, BigInt), rule(resize, anyList, anyList, BigInt, anyType)),
	define("flatten", "The elements of each list in a list.", rule(flatten, anyList, anyList)),
	define("list_zip array_zip", "The tuples of the first elements, the second, and so on. Shorter lists are padded with NULL.",
		rule(zip, anyList, anyList).repeated()),
	define("list_reverse array_reverse", "The elements from last to first.", ofList(Func{Impl: nested.Reverse, Total: true}, anyList)),
	define("reverse", "`list_reverse`.", another("list_reverse", anyList, anyList)),
	define("list_sort array_sort", "The elements in order, with NULLs last. Constants may say 'DESC', and then 'NULLS FIRST'.",
		rule(sortList, anyList, anyList), rule(sortList, anyList, anyList, Varchar), rule(sortList, anyList, anyList, Varchar, Varchar)),
	define("list_reverse_sort array_reverse_sort", "The elements from greatest to least, with NULLs last.", sorting(true, false)),
	define("sort_array", "The elements in order, or with false in reverse. As in Spark, NULL is least.",
		sorting(false, true), rule(sparkSort, anyList, anyList, Boolean)),
	define("list_distinct array_distinct", "The first of each value that is not NULL.", distinctElements),
	define("list_unique array_unique", "How many different values there are that are not NULL.", distinctElements.then(lengthOf(anyList)).as(UBigInt)),
	define("list_intersect array_intersect", "The different values that are in both lists and not NULL. A second list that is NULL counts as empty.",
		rule(func(s site) (Expr, error) {
			return ofLists(nested.Among, anyList, true, false).bind(s.with(s.args[0], orEmpty(s.args[1])))
		}, anyList, anyList, anyList)),
	define("array_except", "The different values of the first list that the second lacks, as in Spark.", ofLists(nested.Among, anyList, false, true)),
	define("array_union", "The different values of both lists, as in Spark.", ofLists(nested.Concat, anyList).then(rule(func(s site) (Expr, error) {
		return s.call(Func{Impl: nested.Distinct, Total: true}, s.args[0].Type(), true), nil
	}, anyList, anyList))),
	define("array_to_string array_join", "The text of each element that is not NULL, with a separator between them.", rule(joinList, Varchar, anyList, Varchar)),
	define("range", "The values from a start, or 0, in steps, or 1, that come before a stop.", seriesOverloads(false)...),
	define("generate_series", "Like `range`, but with the stop.", seriesOverloads(true)...),
	define("sequence", "Like `generate_series`, but as in Spark it keeps the type of its arguments, and the step may be -1 by default.",
		rule(sequence, anyList, anyType, anyType), rule(sequence, anyList, anyType, anyType, anyType)),
}

var (
	elementAt        = rule(func(s site) (Expr, error) { return ElementOf(s.args[0], s.args[1]), nil }, anyType, anyList, BigInt)
	sliceOfList      = rule(slice, anyList, anyList, BigInt, BigInt)
	listContains     = search(Func{Impl: nested.Contains, Total: true}, Boolean)
	distinctElements = rule(func(s site) (Expr, error) {
		return s.call(Func{Impl: nested.Distinct, Total: true}, s.args[0].Type(), false), nil
	}, anyList, anyList)
	listConcat = rule(func(s site) (Expr, error) {
		lists, err := Unify(s.args)
		if err != nil {
			return nil, err
		}
		lists, _ = mapSlice(lists, orEmpty)
		return s.with(lists...).call(Func{Impl: nested.Concat}, lists[0].Type()), nil
	}, anyList, anyList).repeated()
)

func listValue(s site) (Expr, error) {
	if len(s.args) == 0 {
		return s.pack(value.ListOf(Unknown)), nil
	}
	elements, err := Unify(s.args)
	if err != nil {
		return nil, err
	}
	return s.with(elements...).pack(value.ListOf(elements[0].Type())), nil
}

// ofList is the overload of a function of a list. A result of anyList has that list's type.
func ofList(f Func, result Type, further ...Type) overload {
	bind := func(s site) (Expr, error) { return s.call(f, orFirstType(s, result)), nil }
	return rule(bind, result, append([]Type{anyList}, further...)...)
}

// orFirstType returns t or, if that stands for many types, the type of the first argument.
func orFirstType(s site, t Type) Type {
	if isPattern(t) {
		return s.args[0].Type()
	}
	return t
}

// ofLists is like ofList for two lists, which are cast to one type.
func ofLists(impl any, result Type, static ...any) overload {
	return rule(func(s site) (e Expr, err error) {
		if s.args, err = Unify(s.args); err != nil {
			return nil, err
		}
		return s.call(Func{Impl: impl}, orFirstType(s, result), static...), nil
	}, result, anyList, anyList)
}

func lengthOf(t Type) overload {
	return rule(func(s site) (Expr, error) { return s.call(Func{Impl: nested.Len, Total: true}, BigInt), nil }, BigInt, t)
}

// meetElement casts a list and a value so that the value is of the type of its elements.
func meetElement(list, x Expr, m meeting) (Expr, Expr, error) {
	both, err := unify([]Expr{&Column{T: list.Type().Elem()}, x}, m)
	if err != nil {
		return nil, nil, err
	}
	return convert(list, value.ListOf(both[1].Type())), both[1], nil
}

func search(f Func, result Type) overload {
	return rule(func(s site) (Expr, error) {
		list, x, err := meetElement(s.args[0], s.args[1], equating)
		if err != nil {
			return nil, err
		}
		return s.with(list, itemOf(x)).call(f, result), nil
	}, result, anyList, anyType)
}

func isIn(s site) (Expr, error) {
	x, whole := s.args[0], s.args[1]
	if isUndecided(whole) && x.Type() != Unknown {
		whole.(*Param).T = value.ListOf(x.Type())
	}
	return s.resolve("contains", whole, x)
}

// listAppend is the overload that has the list and the new element at the given places, in
// its arguments as in its result.
func listAppend(listAt, elementAt int) overload {
	params := make([]Type, 2)
	params[listAt] = anyList
	return rule(func(s site) (Expr, error) {
		list, x, err := meetElement(s.args[listAt], s.args[elementAt], choosing)
		if err != nil {
			return nil, err
		}
		lists := make([]Expr, 2)
		lists[listAt], lists[elementAt] = orEmpty(list), s.with(x).pack(list.Type())
		return s.with(lists...).call(Func{Impl: nested.Concat}, list.Type()), nil
	}, anyList, params...)
}

func slice(s site) (Expr, error) {
	if s.args[0].Type() == Varchar {
		return s.call(Func{Impl: nested.SliceText, Total: true}, Varchar), nil
	}
	return s.with(append(slices.Clip(s.args), Int(1))[:4]...).call(Func{Impl: nested.Slice}, s.args[0].Type()), nil
}

// pickingBy is the overload of a function of a list, and another that says which elements it gives.
func pickingBy(impl any, which Type) overload {
	return rule(func(s site) (Expr, error) {
		if elem := s.args[1].Type().Elem(); elem != which && elem != Unknown && !widens(elem, which) {
			return nil, typeErrorf("the second argument of %s must be a %s", s.name, value.ListOf(which))
		}
		return s.with(s.args[0], convert(s.args[1], value.ListOf(which))).call(Func{Impl: impl}, s.args[0].Type()), nil
	}, anyList, anyList, anyList)
}

func resize(s site) (Expr, error) {
	list := s.args[0]
	padding, err := NewCast(append(slices.Clip(s.args), Null(Unknown))[2], list.Type().Elem())
	if err != nil {
		return nil, err
	}
	return s.with(list, &Coalesce{[]Expr{s.args[1], Int(0)}}, itemOf(padding)).call(Func{Impl: nested.Resize}, list.Type()), nil
}

func flatten(s site) (Expr, error) {
	switch t := s.args[0].Type(); t.Elem().Kind {
	case value.Unknown:
		return s.call(Func{Impl: nested.Flatten, Total: true}, t), nil
	case value.List:
		return s.call(Func{Impl: nested.Flatten, Total: true}, t.Elem()), nil
	default:
		return nil, typeErrorf("flatten takes a list of lists, not %s", t)
	}
}

func zip(s site) (Expr, error) {
	fields := make([]value.Field, len(s.args))
	for i, list := range s.args {
		fields[i].Type = list.Type().Elem()
	}
	lists, _ := mapSlice(s.args, orEmpty)
	return s.with(lists...).call(Func{Impl: nested.Zip}, value.ListOf(value.StructOf(fields...))), nil
}

func sorting(descending, nullsFirst bool) overload {
	return rule(func(s site) (Expr, error) {
		return s.with(s.args[0]).call(Func{Impl: nested.Sort, Total: true}, s.args[0].Type(), descending, nullsFirst), nil
	}, anyList, anyList)
}

func sortList(s site) (Expr, error) {
	var chosen [2]bool
	for i, words := range [][]string{{"ASC", "DESC"}, {"NULLS LAST", "NULLS FIRST"}}[:len(s.args)-1] {
		word, _ := constantText(s.args[1+i])
		if word = strings.ToUpper(word); !slices.Contains(words, word) {
			return nil, typeErrorf("argument %d of %s must be the constant '%s' or '%s'", 2+i, s.name, words[0], words[1])
		}
		chosen[i] = word == words[1]
	}
	return sorting(chosen[0], chosen[1]).bind(s)
}

func sparkSort(s site) (Expr, error) {
	c, ok := constant(s.args[1])
	if !ok || c.Value == nil {
		return nil, typeErrorf("the second argument of sort_array must be true or false")
	}
	return sorting(c.Value == false, c.Value == true).bind(s)
}

func joinList(s site) (Expr, error) {
	separator := &Coalesce{[]Expr{s.args[1], textConst(",")}} // as in DuckDB
	return s.with(convert(s.args[0], value.ListOf(Varchar)), separator).call(Func{Impl: nested.Join}, Varchar), nil
}

// joinPresentElements is joinList, but NULL for an empty list too.
func joinPresentElements(s site) (Expr, error) {
	joined, _ := joinList(s)
	return If(&Compare{Op: Gt, Left: LengthOf(s.args[0]), Right: Int(0)}, joined, Null(Varchar)), s.checkCopies(2)
}

func seriesOverloads(inclusive bool) []overload {
	of := func(impl any, t, step Type) overload {
		bind := func(s site) (Expr, error) { return s.call(Func{Impl: impl}, value.ListOf(t), inclusive), nil }
		return rule(bind, value.ListOf(t), t, t, step)
	}
	numbers := of(nested.Series, BigInt, BigInt)
	byOne := numbers.given(2, int64(1))
	return []overload{byOne.given(0, int64(0)), byOne, numbers, of(nested.TimeSeries, Timestamp, Interval)}
}

func sequence(s site) (Expr, error) {
	bounds, err := Unify(s.args[:2])
	if err == nil {
		err = s.checkCopies(2)
	}
	if err != nil {
		return nil, err
	}
	var up, down Expr = Int(1), Int(-1)
	t := bounds[0].Type()
	if t == Date || t.IsTimestamp() {
		up, down = &Const{T: Interval, Value: value.Span{Days: 1}}, &Const{T: Interval, Value: value.Span{Days: -1}}
	}
	step := append(slices.Clip(s.args), If(&Compare{Op: Le, Left: bounds[0], Right: bounds[1]}, up, down))[2]
	series, err := s.resolve("generate_series", bounds[0], bounds[1], step)
	if err != nil {
		return nil, err
	}
	return NewCast(series, value.ListOf(t))
}
