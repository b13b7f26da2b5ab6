package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn/jsonpath"
	"github.com/rddc/rddc/runtime/value"
)

const jsonIntro = "A document is a JSON, or a VARCHAR that must hold JSON. A path is `$.key[0]`, `/key/0`, one plain key, or an index from 0. " +
	"A constant path with `.*` or `[*]` in it, or a constant list of paths, gives a list."

var jsonFunctions = []*function{
	define("json_extract json_extract_path ->", "The JSON at a path, or NULL.", atPath(jsonpath.Extract, JSON)...),
	define("json_extract_string json_extract_path_text ->>", "The text at a path: a string without its quotes, and NULL for `null`.", atPath(jsonpath.Text, Varchar)...),
	define("json_value", "The JSON at a path, or NULL if that is `null`, an array or an object.", atPath(jsonpath.Scalar, Varchar)...),
	define("get_json_object", "Like `->>`, but as in Spark a malformed document gives NULL, and a wildcard an array.", rule(func(s site) (Expr, error) {
		return s.looking(jsonpath.SparkText, Varchar, jsonpath.Forgiven)
	}, Varchar, Varchar, Varchar)),
	define("json_exists", "Whether there is anything at a path.", atPath(jsonpath.Exists, Boolean)...),
	define("json_array_length", "The length of the array at a path, or 0 if it is none.", atPathOrRoot(jsonpath.Length, UBigInt)...),
	define("json_keys json_object_keys", "The keys of the object at a path.", atPathOrRoot(jsonpath.Keys, value.ListOf(Varchar))...),
	define("json_type", "OBJECT, ARRAY, VARCHAR, BOOLEAN, UBIGINT, BIGINT, DOUBLE or the text NULL.", atPathOrRoot(jsonpath.Type, Varchar)...),
	define("json_valid", "Whether a text is JSON.", total(jsonpath.Valid)),
	define("json", "The document without its spaces.", atPath(jsonpath.Extract, JSON)[0].given(1, "")),
	define("from_json json_transform", "The document as the type that a constant describes, with NULL for each part that does not fit; see [Types](types.md#json).",
		rule(needsFrontEnd, anyType, Varchar, Varchar)),
	define("from_json_strict json_transform_strict", "Like `from_json`, but such a part or a missing key is an error.", rule(needsFrontEnd, anyType, Varchar, Varchar)),
	define("to_json json_quote array_to_json row_to_json", "Any value as JSON.", rule(func(s site) (Expr, error) {
		if isUndecided(s.args[0]) {
			return nil, undecided(s.args[0])
		}
		return toJSON(s.args[0]), nil
	}, JSON, anyType)),
	define("json_array", "The array of the arguments, NULLs too.", rule(jsonArray, JSON), rule(jsonArray, JSON, anyType).repeated()),
	define("json_object", "The object of a key, its value, and so on.", rule(jsonObject, JSON), rule(jsonObject, JSON, Varchar, anyType).repeated()),
}

// needsFrontEnd stands for a function that has a type among its arguments, which only a front end can read.
func needsFrontEnd(s site) (Expr, error) {
	return nil, typeErrorf("the second argument of %s must be a string that describes a type", s.name)
}

// trustOf tells a JSON, which has been checked, from any other VARCHAR.
func trustOf(document Expr) jsonpath.Trust {
	if cast, ok := document.(*Cast); document.Type() == JSON || ok && cast.X.Type() == JSON {
		return jsonpath.Trusted
	}
	return jsonpath.Checked
}

// looking returns the call of a function of a document and a path.
func (s site) looking(impl any, result Type, trust jsonpath.Trust) (Expr, error) {
	if path, ok := constantText(s.args[1]); ok {
		if err := refusing(func() { jsonpath.Compile(path, trust) }); err != nil {
			return nil, err
		}
		s = s.with(s.args[0], textConst(path))
	}
	return s.call(Func{Impl: impl, Prepare: jsonpath.Compile}, result, trust), nil
}

func atPath(impl any, result Type) []overload {
	one := func(s site) (Expr, error) {
		call, err := s.looking(impl, result, trustOf(s.args[0]))
		if path, ok := constantText(s.args[1]); err != nil || !ok || !jsonpath.Compile(path, jsonpath.Checked).Many() {
			return call, err
		}
		matches, _ := s.looking(jsonpath.Matches, value.ListOf(JSON), trustOf(s.args[0]))
		if result == JSON {
			return matches, nil
		}
		each, _ := s.with(elementIn(matches), textConst("")).looking(impl, result, jsonpath.Trusted)
		return s.transformed(matches, closed(each)), nil
	}
	byIndex := func(s site) (Expr, error) {
		return one(s.with(s.args[0], Fold(s.with(s.args[1]).call(Func{Impl: jsonpath.Index, Total: true}, Varchar))))
	}
	several := func(s site) (Expr, error) {
		paths, ok := constantText(s.args[1])
		if !ok || s.args[1].Type().Elem() != Varchar {
			return nil, typeErrorf("a list of paths must be a constant list of texts")
		}
		if err := s.checkCopies(value.Nested(paths).Len()); err != nil {
			return nil, err
		}
		var found []Expr
		for _, path := range value.Nested(paths).All() {
			x, err := s.with(s.args[0], &Const{T: Varchar, Value: path.Value(Varchar)}).looking(impl, result, trustOf(s.args[0]))
			if err != nil {
				return nil, err
			}
			found = append(found, x)
		}
		return If(&IsNull{s.args[0]}, Null(value.ListOf(result)), s.with(found...).pack(value.ListOf(result))), nil
	}
	return []overload{rule(one, result, Varchar, Varchar), rule(byIndex, result, Varchar, BigInt), rule(several, value.ListOf(result), Varchar, anyList)}
}

func atPathOrRoot(impl any, result Type) []overload {
	overloads := atPath(impl, result)
	return slices.Insert(overloads, 0, overloads[0].given(1, ""))
}

// FromJSON returns a VARCHAR or a JSON as a value of type t.
func FromJSON(document Expr, t Type, trust jsonpath.Trust, rigour jsonpath.Rigour) Expr {
	s := site{name: "from_json", args: []Expr{document, textConst(t.String())}}
	return fromItem(s.call(Func{Impl: jsonpath.Read, Prepare: jsonpath.NewReader}, itemType, trust, rigour), t)
}

func toJSON(x Expr) Expr {
	item := itemOf(x)
	switch strict := item.(type) {
	case *Coalesce:
		item = strict.Args[0]
	case *Const:
		if strict == nullItem {
			return Null(JSON)
		}
	}
	return site{name: "to_json", args: []Expr{item}}.call(Func{Impl: jsonpath.Write, Total: true}, JSON, x.Type())
}

func jsonArray(s site) (Expr, error) {
	tuple, err := s.structOf(make([]string, len(s.args)), s.args)
	if err != nil {
		return nil, err
	}
	return toJSON(tuple), nil
}

func jsonObject(s site) (Expr, error) {
	for i := 0; i < len(s.args); i += 2 {
		if s.args[i].Type() != Varchar || i+1 == len(s.args) {
			return nil, typeErrorf("json_object takes a VARCHAR key, its value, and so on")
		}
	}
	members, err := s.structOf(make([]string, len(s.args)), s.args)
	if err != nil {
		return nil, err
	}
	return s.with(members).call(Func{Impl: jsonpath.Object}, JSON, members.Type()), nil
}
