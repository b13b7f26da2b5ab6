package ir

import (
	"cmp"
	"math"
	"reflect"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// Int64 returns c as a column stores it, if it is of the Ints layout and not NULL.
func (c *Const) Int64() (int64, bool) {
	if b, ok := c.Value.(bool); ok {
		return fn.BoolToInt64(b), true
	}
	if v := reflect.ValueOf(c.Value); v.CanInt() {
		return v.Int(), true
	}
	return 0, false
}

// CompareConsts returns -1, 0 or 1 as a sorts before, with or after b, which has
// the same type. NaN comes after all other numbers, and NULL last of all.
func CompareConsts(a, b *Const) int {
	if a.Value == nil || b.Value == nil {
		return compareFlags(a.Value == nil, b.Value == nil)
	}
	switch x := a.Value.(type) {
	case string:
		if a.T.HasTwins() {
			return cmp.Compare(value.Canonical(x), value.Canonical(b.Value.(string)))
		}
		return cmp.Compare(x, b.Value.(string))
	case float32:
		return compareFloats(float64(x), float64(b.Value.(float32)))
	case float64:
		return compareFloats(x, b.Value.(float64))
	case value.Int128:
		return x.Compare(b.Value.(value.Int128))
	case value.Span:
		return x.Normal().Compare(b.Value.(value.Span).Normal())
	}
	x, _ := a.Int64()
	y, _ := b.Int64()
	return cmp.Compare(x, y)
}

func compareFloats(a, b float64) int {
	return cmp.Or(compareFlags(math.IsNaN(a), math.IsNaN(b)), cmp.Compare(a, b))
}

func compareFlags(a, b bool) int { return cmp.Compare(fn.BoolToInt64(a), fn.BoolToInt64(b)) }

func textConst(s string) *Const { return &Const{T: Varchar, Value: s} }
