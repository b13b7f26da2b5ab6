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

// otherCastCost is [castCost] for what only a function's argument does unasked.
func otherCastCost(from, to Type) (cost int, ok bool) {
	if from == UBigInt && to == anyDecimal { // in place of DuckDB's HUGEINT, which it prefers to DOUBLE
		return targetCost(BigInt), true
	}
	return targetCost(to), from.IsTimestamp() && to == Timestamp || from == JSON && to == Varchar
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

// maxTypeText bounds the size of a type, which nesting could otherwise double at each level.
const maxTypeText = 1 << 20

// CheckType refuses a nested type that is past the limits.
func CheckType(t Type) error {
	switch {
	case t.Depth() > value.MaxDepth:
		return typeErrorf("lists, structs and maps nest more than %d deep", value.MaxDepth)
	case t.IsNested() && len(t.String()) > maxTypeText:
		return typeErrorf("this type takes more than %d bytes to spell", maxTypeText)
	}
	return nil
}

// rowFor returns the row of the function table that serves a call. A later row of a name
// is for types that are not basic, or for arguments that the first does not take.
func rowFor(s site) *function {
	if laterRows[s.name] == nil {
		return functions[s.name]
	}
	const anyTypeCost = 200 // a parameter that takes all fits least
	best, least := functions[s.name], -1
	for i, row := range append([]*function{best}, laterRows[s.name]...) {
		if i > 0 && least >= 0 && !slices.ContainsFunc(s.args, func(arg Expr) bool { return !isBasic(arg.Type()) }) {
			break
		}
		for _, o := range row.overloads {
			cost, ok := o.cost(s.args, true)
			for j := 0; ok && j < len(s.args); j++ {
				if o.param(j) == anyType {
					cost += anyTypeCost
				}
			}
			if ok && (least < 0 || cost < least) {
				best, least = row, cost
			}
		}
	}
	return best
}
