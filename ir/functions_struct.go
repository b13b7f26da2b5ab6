package ir

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/fn/nested"
	"github.com/rddc/rddc/runtime/value"
)

var structFunctions = []*function{
	define("named_struct", "The struct of a constant name, its value, and so on. Also `{a: 1}`, `struct_pack(a := 1)` and `struct(1 AS a)`.",
		rule(func(s site) (Expr, error) { return s.withFields(nil, nil, s.args) }, anyStruct, Varchar, anyType).repeated()),
	define("row", "The struct of the arguments, whose fields have no names.", rule(func(s site) (Expr, error) {
		return s.structOf(make([]string, len(s.args)), s.args)
	}, anyStruct, anyType).repeated()),
	define("struct_extract", "`s.name`: the field that a constant names, or that has a constant position.", fieldByName, fieldByPosition),
	define("struct_insert", "The struct with more fields, as in `struct_insert(s, b := 2)`.", rule(structInsert, anyStruct, anyStruct, anyType).repeated()),
	define("map", "The map of a list of keys and a list of values or, as in Spark, of a key, its value, and so on. Also `MAP {'a': 1}`.",
		rule(mapValue, anyMap), rule(mapValue, anyMap, anyType, anyType).repeated()),
	define("map_from_arrays", "The map of a list of keys and a list of values.", rule(mapValue, anyMap, anyList, anyList)),
	define("map_from_entries", "The map of a list of structs, each a key and a value.", rule(mapFromEntries, anyMap, anyList)),
	define("map_entries", "The list of structs of a `key` and a `value`.",
		rule(func(s site) (Expr, error) { return entriesOf(s.args[0]), nil }, anyList, anyMap)),
	define("map_keys", "The list of keys.", mapColumn(0)),
	define("map_values", "The list of values.", mapColumn(1)),
	define("map_extract_value", "`m[key]`: the value, or NULL.", mapLookup),
	define("map_extract element_at", "The list of the one value that a key has, or of none. Of a list, as in Spark, the element.",
		byKey(anyList, func(s site, t Type) Expr { return s.call(Func{Impl: nested.LookupList, Total: true}, value.ListOf(t)) }), elementAt),
	define("try_element_at", "`x[i]`, as in Spark.", mapLookup, elementAt),
	define("map_contains map_contains_key", "Whether the map has the key.", mapContains),
	define("map_concat", "The entries of all the maps that are not NULL. A later value replaces an earlier.", rule(mapConcat, anyMap, anyMap).repeated()),
	define("cardinality", "The number of entries or elements.", lengthOf(anyMap).as(UBigInt), lengthOf(anyList).as(UBigInt)),
}

var (
	mapLookup = byKey(anyType, func(s site, t Type) Expr {
		return fromItem(s.call(Func{Impl: nested.Lookup, Total: true}, itemType), t)
	})
	mapContains = byKey(Boolean, func(s site, _ Type) Expr { return s.call(Func{Impl: nested.HasKey, Total: true}, Boolean) })

	fieldByName = rule(func(s site) (Expr, error) {
		name, ok := constantText(s.args[1])
		if !ok {
			return nil, typeErrorf("the name of a field must be a constant")
		}
		i := s.args[0].Type().FieldNamed(name)
		if i < 0 || name == "" {
			return nil, typeErrorf("there is no field %q", name).hintf("the struct is a %.200s", s.args[0].Type())
		}
		return FieldOf(s.args[0], i), nil
	}, anyType, anyStruct, Varchar)

	fieldByPosition = rule(func(s site) (Expr, error) {
		count := len(s.args[0].Type().Fields())
		if c, ok := constant(s.args[1]); ok {
			if position, _ := c.Int64(); 1 <= position && position <= int64(count) {
				return FieldOf(s.args[0], int(position-1)), nil
			}
		}
		return nil, typeErrorf("the position of a field must be a constant from 1 to %d", count)
	}, anyType, anyStruct, BigInt)
)

func (s site) structOf(names []string, values []Expr) (Expr, error) {
	fields, taken := make([]value.Field, len(values)), map[string]bool{}
	for i, x := range values {
		key := strings.ToLower(names[i])
		switch {
		case isUndecided(x):
			return nil, undecided(x)
		case taken[key] && key != "":
			return nil, typeErrorf("the struct has two fields named %q", names[i])
		}
		fields[i], taken[key] = value.Field{Name: names[i], Type: x.Type()}, true
	}
	return s.with(values...).pack(value.StructOf(fields...)), nil
}

// withFields returns the struct of some fields and then those of a name, a value, and so on.
func (s site) withFields(names []string, values, pairs []Expr) (Expr, error) {
	for pair := range slices.Chunk(pairs, 2) {
		name, _ := constantText(pair[0])
		if name == "" || len(pair) < 2 {
			return nil, typeErrorf("each field of a struct needs a constant name and a value")
		}
		names, values = append(names, name), append(values, pair[1])
	}
	return s.structOf(names, values)
}

func structInsert(s site) (Expr, error) {
	fields := s.args[0].Type().Fields()
	if err := s.with(s.args[0]).checkCopies(len(fields)); err != nil {
		return nil, err
	}
	if s.args[0].Type().IsTuple() {
		return nil, typeErrorf("struct_insert needs a struct whose fields have names")
	}
	names, values := make([]string, len(fields)), make([]Expr, len(fields))
	for i, f := range fields {
		names[i], values[i] = f.Name, FieldOf(s.args[0], i)
	}
	return s.withFields(names, values, s.args[1:])
}

func mapValue(s site) (e Expr, err error) {
	lists := slices.Clone(s.args)
	if len(lists) != 2 || lists[0].Type().Kind != value.List || lists[1].Type().Kind != value.List {
		if len(lists)%2 != 0 {
			return nil, typeErrorf("map takes two lists, or a value for each key")
		}
		var sides [2][]Expr
		for i, arg := range s.args {
			sides[i%2] = append(sides[i%2], arg)
		}
		lists = make([]Expr, 2)
		for i, side := range sides {
			if lists[i], err = s.resolve("list_value", side...); err != nil {
				return nil, err
			}
		}
	}
	return atOnce(s.with(lists...).call(Func{Impl: nested.MapOfLists}, value.MapOf(lists[0].Type().Elem(), lists[1].Type().Elem()))), nil
}

func mapFromEntries(s site) (Expr, error) {
	entry := s.args[0].Type().Elem()
	if entry.Kind != value.Struct || len(entry.Fields()) != 2 {
		return nil, typeErrorf("map_from_entries takes a list of structs of two fields, not %s", s.args[0].Type())
	}
	return s.call(Func{Impl: nested.Map}, value.MapOf(entry.ItemType(0), entry.ItemType(1))), nil
}

func entriesOf(x Expr) Expr { return retyped(x, value.ListOf(x.Type().Elem())) }

func mapColumn(field int) overload {
	return rule(func(s site) (Expr, error) {
		return s.call(Func{Impl: nested.Column, Total: true}, value.ListOf(s.args[0].Type().Fields()[field].Type), field), nil
	}, anyList, anyMap)
}

// byKey is an overload of a map and a key, which it hands to bind as an item, with the type of the values.
func byKey(result Type, bind func(s site, values Type) Expr) overload {
	return rule(func(s site) (Expr, error) {
		parts := s.args[0].Type().Fields()
		keys, err := UnifyForCompare([]Expr{&Column{T: parts[0].Type}, s.args[1]}, true)
		if err != nil {
			return nil, err
		}
		return bind(s.with(convert(s.args[0], value.MapOf(keys[1].Type(), parts[1].Type)), itemOf(keys[1])), parts[1].Type), nil
	}, result, anyMap, anyType)
}

func mapConcat(s site) (Expr, error) {
	maps, err := Unify(s.args)
	if err == nil {
		err = s.checkCopies(2)
	}
	if err != nil {
		return nil, err
	}
	t, absent := maps[0].Type(), make([]Expr, len(maps))
	for i, m := range maps {
		maps[i], absent[i] = orEmpty(m), &IsNull{m}
	}
	all := s.with(maps...).call(Func{Impl: nested.Concat}, t)
	return If(AllOf(absent...), Null(t), s.with(all).call(Func{Impl: nested.Merge}, t)), nil
}
