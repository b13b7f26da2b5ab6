package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/value"
)

// This file picks the overload of a function that DuckDB would.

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

func (o overload) param(i int) Type { return o.params[min(i, len(o.params)-1)] }

// choose returns the overload whose implicit casts cost least.
func choose(s site, overloads []overload) (overload, error) {
	// An operator suggests that its operands are alike, so there a Param goes by
	// the costs. Elsewhere it must have the same type in all that fit best.
	guess := isSymbol(s.name) && slices.ContainsFunc(s.args, func(arg Expr) bool { return arg.Type() != Unknown })
	var best []overload
	var least int
	for _, o := range overloads {
		switch cost, ok := o.cost(s.args, guess); {
		case !ok:
		case best == nil || cost < least:
			best, least = []overload{o}, cost
		case cost == least:
			best = append(best, o)
		}
	}
	switch len(best) {
	case 0:
		return overload{}, typeErrorf("%s does not take %s", s.subject(), s.types()).
			hintf("it takes %s", describeOverloads(overloads))
	case 1:
		return best[0], nil
	}
	if i := slices.IndexFunc(s.args, isUndecided); i >= 0 {
		return overload{}, undecided(s.args[i])
	}
	return overload{}, typeErrorf("%s is ambiguous for %s", s.subject(), s.types()).
		hintf("use CAST to choose among %s", describeOverloads(best))
}

// cost adds up the costs of casting the arguments to o, if they can be.
func (o overload) cost(args []Expr, chargeParams bool) (sum int, ok bool) {
	if len(args) < len(o.params) || len(args) > len(o.params) && !o.variadic {
		return 0, false
	}
	for i, arg := range args {
		cost, ok := castCost(arg, o.param(i))
		if !ok && o.anyTime {
			ok = (o.param(i) == Date || o.param(i) == Timestamp) && castable(arg.Type(), o.param(i))
		}
		if !ok {
			return 0, false
		}
		if chargeParams || !isUndecided(arg) {
			sum += cost
		} else if isPattern(o.param(i)) { // which could not give it a type
			sum++
		}
	}
	return sum, true
}

// castCost says whether x casts implicitly to a parameter's type, and at what
// cost. The numbers rank overloads as DuckDB does.
func castCost(x Expr, to Type) (cost int, ok bool) {
	const (
		textLiteralCost    = 20
		integerLiteralBias = -90
	)
	if cost, ok := otherCastCost(x.Type(), to); ok && x.Type() != to {
		return cost, true
	}
	switch from := x.Type(); {
	case to == anyType || from.Kind == to.Kind:
		return 0, true
	case isTextLiteral(x):
		return textLiteralCost, to != anyDecimal && !isPattern(to)
	case isLiteralOf(x, to):
		return targetCost(to) + integerLiteralBias, true
	default:
		return targetCost(to), from == Unknown || widens(from, to)
	}
}

// otherCastCost is [castCost] for what only a function's argument does unasked.
func otherCastCost(from, to Type) (cost int, ok bool) {
	if from == UBigInt && to == anyDecimal { // in place of DuckDB's HUGEINT, which it prefers to DOUBLE
		return targetCost(BigInt), true
	}
	return targetCost(to), from.IsTimestamp() && to == Timestamp || from == JSON && to == Varchar
}

func targetCost(t Type) int {
	switch t.Kind {
	case value.BigInt:
		return 101
	case value.Integer:
		return 102
	case value.Double:
		return 104
	case value.Decimal:
		return 105
	case value.Timestamp:
		return 120
	case value.TimestampS, value.TimestampMS, value.TimestampNS, value.TimestampTZ:
		return 125
	case value.Varchar:
		return 149
	}
	return 110
}
