package ir

import (
	"maps"
	"slices"
)

// windowFunctions are those that only a window can compute, with their least and most arguments.
var windowFunctions = map[string]struct {
	kind        WindowKind
	least, most int
}{
	"row_number": {kind: RowNumber}, "rank": {kind: Rank}, "dense_rank": {kind: DenseRank}, "rank_dense": {kind: DenseRank},
	"percent_rank": {kind: PercentRank}, "cume_dist": {kind: CumeDist}, "ntile": {Ntile, 1, 1},
	"lag": {Lag, 1, 3}, "lead": {Lead, 1, 3}, "nth_value": {NthValue, 2, 2},
	"first_value": {FirstValue, 1, 1}, "first": {FirstValue, 1, 1}, "last_value": {LastValue, 1, 1}, "last": {LastValue, 1, 1},
}

// IsWindowFunction reports whether the name, before OVER, means something other than an aggregate.
func IsWindowFunction(name string) bool { return slices.Contains(WindowFunctionNames(), name) }

// WindowFunctionNames returns the names for which IsWindowFunction is true, in order.
func WindowFunctionNames() []string { return slices.Sorted(maps.Keys(windowFunctions)) }

// ResolveWindow returns the call of a window function, without a frame or a column, and its type.
func ResolveWindow(name string, args []Expr, ignoreNulls bool) (call WindowCall, t Type, err error) {
	f := windowFunctions[name]
	call = WindowCall{Kind: f.kind, Agg: Agg{Filter: True}}
	switch {
	case len(args) < f.least || len(args) > f.most:
		return call, t, typeErrorf("%s does not take %s", name, site{args: args}.types()).hintf("it takes %s", windowParams[f.kind])
	case f.kind < Lag && ignoreNulls:
		return call, t, typeErrorf("%s cannot take IGNORE NULLS", name)
	case f.kind == PercentRank || f.kind == CumeDist:
		return call, Double, nil
	case f.kind < Ntile:
		return call, BigInt, nil
	case f.kind == Ntile:
		call.N, err = NewCast(args[0], BigInt)
		return call, BigInt, err
	}
	if call.Arg, err = typed(args[0]); err != nil {
		return call, t, err
	}
	if t = call.Arg.Type(); ignoreNulls {
		call.Filter = NotNull(call.Arg)
	}
	if f.kind == Lag || f.kind == Lead {
		call.N, call.Default = Int(1), Null(t)
	}
	if len(args) > 1 {
		call.N, err = NewCast(args[1], BigInt)
	}
	if len(args) > 2 && err == nil {
		call.Default, err = NewCast(args[2], t)
	}
	return call, t, err
}

var windowParams = [...]string{
	RowNumber: "()", Rank: "()", DenseRank: "()", PercentRank: "()", CumeDist: "()", Ntile: "(tiles)",
	Lag: "(value[, rows[, default]])", Lead: "(value[, rows[, default]])",
	FirstValue: "(value)", LastValue: "(value)", NthValue: "(value, n)",
}
