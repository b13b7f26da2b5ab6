package ir

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/fn/gather"
	"github.com/rddc/rddc/runtime/key"
	"github.com/rddc/rddc/runtime/value"
)

// sortKeyOf returns a string, never NULL, whose bytes sort as the items say.
func sortKeyOf(order []Ordering) (Expr, error) {
	parts := make([]Expr, len(order))
	for i, item := range order {
		x, err := typed(item.X)
		if err != nil {
			return nil, err
		}
		null := gather.NullLast
		if item.NullsFirst {
			null = gather.NullFirst
		}
		parts[i] = &Coalesce{[]Expr{keyOf(x, item.Desc), textConst(null)}}
	}
	return joinTexts(parts...), nil
}

// rankKeyOf is like sortKeyOf, but gives a number if one word decides the order.
func rankKeyOf(order []Ordering) (Expr, error) {
	x, err := typed(order[0].X)
	if err != nil || len(order) > 1 || orderable(x).Type().Layout() != value.Ints {
		return sortKeyOf(order)
	}
	null := value.Int128{Hi: 1}
	if order[0].NullsFirst {
		null = null.Neg()
	}
	rank := site{name: "sort_key", args: []Expr{orderable(x)}}.call(Func{Impl: gather.WordRank, Total: true}, widest(0), order[0].Desc)
	return &Coalesce{[]Expr{rank, &Const{T: widest(0), Value: null}}}, nil
}

func keyOf(x Expr, desc bool) Expr {
	x = orderable(x)
	impl := map[value.Layout]any{value.Ints: gather.WordKey, value.Wides: gather.WideKey, value.Strings: gather.TextKey}[x.Type().Layout()]
	return site{name: "sort_key", args: []Expr{x}}.call(Func{Impl: impl, Total: true}, Varchar, desc)
}

// orderable returns x as one word, two or a string, which compare plainly as x does in SQL.
func orderable(x Expr) Expr {
	switch t := x.Type(); {
	case t == Interval:
		return step(fn.IntervalLength, x, widest(0))
	case t.IsFloat():
		return step(key.Float, convert(x, Double), BigInt)
	case t.HasTwins():
		return step(value.Canonical, x, t)
	case t.Layout() == value.Ints:
		return asWord(x)
	}
	return x
}

// asWord returns a value of one word as an int64 that sorts as it does. fromWord undoes that.
func asWord(x Expr) Expr {
	if x.Type().IsFloat() {
		return step(gather.RankOf, inLayout(x), BigInt)
	}
	return inLayout(x)
}

func fromWord(word Expr, t Type) Expr {
	if t.IsFloat() {
		word = step(gather.FloatOf, word, Double)
	}
	return retyped(word, t)
}
