package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/value"
)

// Parameter types that stand for many. The argument is passed as it is.
var (
	anyList   = Type{Kind: value.List}
	anyStruct = Type{Kind: value.Struct}
	anyMap    = Type{Kind: value.Map}
	anyLambda = Opaque
)

func isPattern(t Type) bool { return t == anyList || t == anyStruct || t == anyMap || t == anyLambda }

// passedAs casts an argument to the type of its parameter.
func passedAs(arg Expr, param Type) (Expr, error) {
	switch {
	case !isPattern(param):
		return NewCast(arg, param)
	case arg.Type() != Unknown:
		return arg, nil
	case isUndecided(arg):
		return nil, undecided(arg)
	case param == anyMap:
		return Null(value.MapOf(Unknown, Unknown)), nil
	case param == anyList:
		return Null(value.ListOf(Unknown)), nil
	}
	return nil, typeErrorf("NULL cannot stand for a %s", describeType(param))
}

// timestampsByReach lists the types of which each casts implicitly to those after it.
var timestampsByReach = []Type{Date, TimestampS, TimestampMS, Timestamp, TimestampNS, TimestampTZ}

// widensOther is [widens] where a type is not basic.
func widensOther(from, to Type) bool {
	if from.IsUnsigned() {
		return to.IsUnsigned() && from.Kind < to.Kind || to.Kind == basicFor(from).Kind || widens(basicFor(from), to)
	}
	reach := slices.Index(timestampsByReach, from)
	return reach >= 0 && reach < slices.Index(timestampsByReach, to) && from != TimestampNS
}

// keepingZone gives back the zone that the arguments of a function of TIMESTAMPs had. No more
// is needed, because the session's zone is UTC.
func keepingZone(result Expr, written, passed []Expr) Expr {
	for i, arg := range written {
		if arg.Type() != TimestampTZ || passed[i].Type() != Timestamp {
			continue
		}
		switch result.Type() {
		case Timestamp:
			return retyped(result, TimestampTZ)
		case value.ListOf(Timestamp):
			return retyped(result, value.ListOf(TimestampTZ))
		}
	}
	return result
}

// commonOther is [commonType] for the pairs in which neither type simply yields.
func commonOther(a, b Type, m meeting) (common Type, ok bool) {
	switch {
	case a.IsNested() && a.Kind == b.Kind:
		return commonNested(a, b, m)
	case a == Unknown || b == Unknown:
	case a == JSON && b == Varchar || a == Varchar && b == JSON:
		if m == choosing {
			return JSON, true
		}
		return Varchar, true
	case a.IsUnsigned() != b.IsUnsigned() && a != Varchar && b != Varchar:
		if a == UBigInt && b.IsInteger() || b == UBigInt && a.IsInteger() {
			return widest(0), true
		}
		if a.Kind == value.Decimal || b.Kind == value.Decimal {
			return commonDecimal(a, b, m), true
		}
		common, err := commonType(basicFor(a), basicFor(b), m)
		return common, err == nil
	}
	return Unknown, false
}

func commonNested(a, b Type, m meeting) (Type, bool) {
	if a.Kind == value.List {
		elem, err := commonType(a.Elem(), b.Elem(), m)
		return value.ListOf(elem), err == nil
	}
	if a.IsTuple() {
		a, b = b, a
	}
	fields, sources := slices.Clone(a.Fields()), fieldSources(a, b)
	if a.Kind == value.Map {
		sources = []int{0, 1}
	}
	for i, f := range b.Fields() {
		var err error
		if at := sources[i]; at >= 0 {
			fields[at].Type, err = commonType(fields[at].Type, f.Type, m)
		} else {
			fields = append(fields, f)
		}
		if err != nil || sources[i] < 0 && b.IsTuple() {
			return Unknown, false
		}
	}
	if a.Kind == value.Map {
		return value.MapOf(fields[0].Type, fields[1].Type), true
	}
	return value.StructOf(fields...), true
}
