package ir

import (
	"reflect"
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/nested"
	"github.com/rddc/rddc/runtime/value"
)

// Functions of nested values take and give their elements as items (see package nested),
// so that one Go function serves every element type, and a plain Call can take a NULL.
// This file has the calls that convert. They have one name, which plans do not show.
const plumbing = "item"

var (
	itemType = Blob
	nullItem = &Const{T: itemType, Value: string(value.NullItem)}
)

// plumb returns the call of a function that only changes how x is held.
func plumb(impl any, x Expr, t Type) Expr {
	return atOnce(site{name: plumbing, args: []Expr{x}}.call(Func{Impl: impl, Total: true}, t))
}

// atOnce is [Fold] for a call whose result is no larger than its arguments, however long.
func atOnce(e Expr) Expr {
	if slices.ContainsFunc(Operands(e), func(x Expr) bool { _, ok := x.(*Const); return !ok }) {
		return e
	}
	if c, err := evaluate(e); err == nil {
		return c
	}
	return e
}

// storedForms gives, for each Go type that its layout does not store as it is, the
// functions that go to the stored form and back.
var storedForms = map[reflect.Type]struct{ to, from any }{
	reflect.TypeFor[bool]():         {fn.BoolToInt64, fn.Int64ToBool},
	reflect.TypeFor[int8]():         {fn.Int8ToInt64, fn.AsInt8},
	reflect.TypeFor[int16]():        {fn.Int16ToInt64, fn.AsInt16},
	reflect.TypeFor[int32]():        {fn.Int32ToInt64, fn.AsInt32},
	reflect.TypeFor[float32]():      {fn.Float32ToFloat64, fn.AsFloat32},
	reflect.TypeFor[value.Days]():   {fn.DaysToInt64, fn.AsDays},
	reflect.TypeFor[value.Micros](): {fn.MicrosToInt64, fn.AsMicros},
	reflect.TypeFor[value.Nanos]():  {fn.NanosToInt64, fn.AsNanos},
	reflect.TypeFor[value.Clock]():  {fn.ClockToInt64, fn.AsClock},
}

// storedForm returns t's entry in storedForms, and the SQL type of what is stored.
func storedForm(t Type) (to, from any, stored Type) {
	var sample any
	switch {
	case t == Float:
		sample, stored = float32(0), Double
	case t.Layout() == value.Ints:
		sample, stored = value.FromLayoutInt(0, t), BigInt
	}
	if form, ok := storedForms[reflect.TypeOf(sample)]; ok {
		return form.to, form.from, stored
	}
	return nil, nil, t
}

// inLayout returns x in the Go type that its layout stores. An INTERVAL stays as it is.
func inLayout(x Expr) Expr {
	if to, _, stored := storedForm(x.Type()); to != nil {
		return plumb(to, x, stored)
	}
	return x
}

// retyped returns the value of type t that is stored as x is.
func retyped(x Expr, t Type) Expr {
	if x.Type() == t {
		return x
	}
	_, from, _ := storedForm(t)
	if from == nil {
		from = [...]any{value.Ints: fn.AsWord, value.Wides: fn.AsWide, value.Strings: fn.AsString}[t.Layout()]
	}
	return plumb(from, inLayout(x), t)
}

// itemOf returns x as an item, which is never NULL.
func itemOf(x Expr) Expr {
	t := x.Type()
	impl := [...]any{value.Ints: nested.OfInt, value.Floats: nested.OfFloat, value.Wides: nested.OfWide, value.Strings: nested.OfText}[t.Layout()]
	switch {
	case t == Unknown:
		return nullItem
	case t == Interval:
		impl = nested.OfSpan
	case t.IsNested():
		impl = nested.OfNested
	}
	item := plumb(impl, inLayout(Fold(x)), itemType)
	if IsConst(item, nil) {
		return nullItem
	} else if _, isConst := item.(*Const); isConst {
		return item
	}
	return &Coalesce{[]Expr{item, nullItem}}
}

// fromItem undoes itemOf.
func fromItem(item Expr, t Type) Expr {
	impl := [...]any{value.Ints: nested.Int, value.Floats: nested.Float, value.Wides: nested.Wide, value.Strings: nested.String}[t.Layout()]
	switch t {
	case Unknown:
		return Null(t)
	case Interval:
		impl = nested.Span
	}
	_, _, stored := storedForm(t)
	return retyped(plumb(impl, item, stored), t)
}

// withoutPlumbing returns what e converts, or else e.
func withoutPlumbing(e Expr) Expr {
	switch x := e.(type) {
	case *Call:
		if x.Func.Name == plumbing {
			return withoutPlumbing(x.Args[0])
		}
	case *Coalesce:
		if x.Args[len(x.Args)-1] == Expr(nullItem) {
			return withoutPlumbing(x.Args[0])
		}
	}
	return e
}

// pack returns the list or struct, of type t, of the site's arguments.
func (s site) pack(t Type) Expr {
	items, _ := mapSlice(s.args, itemOf)
	return atOnce(s.with(items...).call(Func{Impl: nested.Pack, Total: true}, t))
}

// FieldOf returns the field at an index of a struct.
func FieldOf(x Expr, index int) Expr {
	s := site{name: "struct_extract", args: []Expr{x}}
	return fromItem(atOnce(s.call(Func{Impl: nested.Field, Total: true}, itemType, index)), x.Type().ItemType(index))
}

// ElementOf returns the element of a list, or the entry of a map, at a position from 1.
func ElementOf(list, position Expr) Expr {
	s := site{name: "list_extract", args: []Expr{list, position}}
	return fromItem(atOnce(s.call(Func{Impl: nested.Element, Total: true}, itemType)), list.Type().Elem())
}

// orEmpty returns a list or a map that is empty where x is NULL.
func orEmpty(x Expr) Expr {
	empty := site{name: "list_value"}.pack(x.Type())
	if c, ok := x.(*Const); ok && c.Value == nil {
		return empty
	} else if ok {
		return x
	}
	return &Coalesce{[]Expr{x, empty}}
}

// LengthOf returns the number of a list's elements or a map's entries, which is 0 for NULL.
func LengthOf(list Expr) Expr {
	return &Coalesce{[]Expr{site{name: "length", args: []Expr{list}}.call(Func{Impl: nested.Len, Total: true}, BigInt), Int(0)}}
}
