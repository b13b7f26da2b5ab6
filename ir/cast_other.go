package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/jsonpath"
	"github.com/rddc/rddc/runtime/fn/nested"
	"github.com/rddc/rddc/runtime/fn/zone"
	"github.com/rddc/rddc/runtime/value"
)

// The types past the basic ones are cast by way of those: an unsigned integer as a signed
// one, any timestamp as a TIMESTAMP, and a nested value part by part.

func isBasic(t Type) bool { return t.Kind <= value.Opaque }

// basicFor returns the basic type that holds all values of t, or else t.
func basicFor(t Type) Type {
	switch {
	case t == UBigInt:
		return value.DecimalOf(20, 0)
	case t.IsUnsigned():
		return Type{Kind: value.SmallInt + t.Kind - value.UTinyInt}
	case t.IsTimestamp():
		return Timestamp
	}
	return t
}

func castableOther(from, to Type) bool {
	switch {
	case from == to || from == Unknown || from == JSON || to == JSON:
		return true
	case from.IsNested() && from.Kind == to.Kind && from.Kind != value.Struct:
		return castable(from.Elem(), to.Elem())
	case from.Kind == value.Struct && to.Kind == value.Struct:
		sources := fieldSources(from, to)
		for i, source := range sources {
			if source >= 0 && !castable(from.ItemType(source), to.ItemType(i)) {
				return false
			}
		}
		return slices.ContainsFunc(sources, func(source int) bool { return source >= 0 })
	case to == Time:
		return from.IsTimestamp()
	case basicFor(from) != from || basicFor(to) != to:
		return castable(basicFor(from), basicFor(to))
	}
	return from == UUID && to == Blob || from == Blob && to == UUID
}

// fieldSources returns the field of from that each of to's is cast from, or -1. Fields match
// by name, or by position if either type has no names.
func fieldSources(from, to Type) []int {
	sources := make([]int, len(to.Fields()))
	for i, f := range to.Fields() {
		switch {
		case !from.IsTuple() && !to.IsTuple():
			sources[i] = from.FieldNamed(f.Name)
		case len(from.Fields()) == len(sources):
			sources[i] = i
		default:
			sources[i] = -1
		}
	}
	return sources
}

func expandOtherCast(x Expr, to Type) Expr {
	switch from := x.Type(); {
	case from == Varchar:
		return castOtherFromText(x, to)
	case from == JSON && to == Varchar:
		return retyped(x, to)
	case to == Varchar:
		impl := [...]any{value.Ints: fn.AnyIntToText, value.Wides: fn.AnyWideToText, value.Strings: fn.AnyStringToText}[from.Layout()]
		return step(impl, inLayout(x), to, from)
	case from == JSON:
		return FromJSON(x, to, jsonpath.Trusted, jsonpath.Exact)
	case to == JSON:
		return toJSON(x)
	case from.IsNested():
		return castParts(x, to, convert)
	case from == UUID:
		return step(fn.UUIDToBlob, x, to)
	case to == UUID:
		return checkedStep(fn.BlobToUUID, x, to)
	case from == TimestampNS:
		return expandCast(step(fn.NanosToTimestamp, x, Timestamp), to)
	case basicFor(from) != from:
		return expandCast(retyped(x, basicFor(from)), to)
	case to == Time:
		return step(fn.TimestampToTime, x, to)
	case to == TimestampTZ:
		return retyped(expandCast(x, Timestamp), to)
	case to.IsTimestamp():
		return retyped(checkedStep(fn.TimestampToUnit, expandCast(x, Timestamp), BigInt, to), to)
	case from.IsFloat():
		return fromUBigInt(checkedStep(fn.Float64ToUnsigned, expandCast(x, Double), UBigInt, to), to)
	}
	return fromUBigInt(checkedStep(fn.WideToUnsigned, expandCast(x, widest(0)), UBigInt, to), to)
}

// fromUBigInt returns x, which is known to fit, as the unsigned type t.
func fromUBigInt(x Expr, t Type) Expr {
	if t == UBigInt {
		return x
	}
	return plumb(fn.AsInt64, x, t)
}

func castOtherFromText(x Expr, to Type) Expr {
	switch {
	case to == TimestampTZ:
		return checkedStep(zone.Read, x, to)
	case to.IsNested():
		return checkedStep(nested.Parse, x, to, to)
	case to.Layout() == value.Strings:
		return checkedStep(fn.TextToAnyString, x, to, to)
	case to.Layout() == value.Wides:
		return checkedStep(fn.TextToAnyWide, x, to, to)
	}
	return retyped(checkedStep(fn.TextToInt, x, BigInt, to), to)
}

// castParts casts a nested value by casting each of its parts with the given function.
func castParts(x Expr, to Type, cast func(Expr, Type) Expr) Expr {
	from, s := x.Type(), site{name: "cast", args: []Expr{x}}
	switch {
	case encodedAlike(from, to):
		return retyped(x, to)
	case to.Kind == value.Struct:
		whole := fromItem(lambdaElement, from)
		var fields []Expr
		for i, source := range fieldSources(from, to) {
			if fields = append(fields, Null(to.ItemType(i))); source >= 0 {
				fields[i] = cast(FieldOf(whole, source), to.ItemType(i))
			}
		}
		item := s.with(plumb(nested.OfNested, x, itemType)).applying(nested.Apply, itemType, closed(s.with(fields...).pack(to)))
		return plumb(nested.Inner, item, to)
	}
	each := s.applying(nested.Transform, to, closed(cast(elementIn(x), to.Elem())))
	if to.Kind == value.Map {
		return checkedStep(nested.Map, each, to)
	}
	return each
}

// encodedAlike reports whether every value of one type is, as an item, that of the other as well.
func encodedAlike(from, to Type) bool {
	switch {
	case from == to || from == Unknown:
		return true
	case !from.IsNested():
		return from.IsInteger() && to.IsInteger() && from.Kind < to.Kind || from == Float && to == Double || from == JSON && to == Varchar
	case from.Kind != to.Kind:
		return false
	case from.Kind != value.Struct:
		return encodedAlike(from.Elem(), to.Elem())
	}
	for i, source := range fieldSources(from, to) {
		if source != i || !encodedAlike(from.ItemType(i), to.ItemType(i)) {
			return false
		}
	}
	return len(from.Fields()) == len(to.Fields())
}
