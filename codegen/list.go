package codegen

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
)

// Go takes half a millisecond to compile each case of a switch, so a longer list is searched as data.
const maxSwitchedIn = 256

// sortedList returns integers or strings as a slice in order, and nil for other values.
func sortedList(values []any) *emit.Expr {
	var order func(a, b any) int
	switch first := reflect.ValueOf(values[0]); {
	case first.CanInt():
		order = func(a, b any) int { return cmp.Compare(reflect.ValueOf(a).Int(), reflect.ValueOf(b).Int()) }
	case first.Kind() == reflect.String:
		order = func(a, b any) int { return cmp.Compare(a.(string), b.(string)) }
	default:
		return nil
	}
	return emit.Literal(sliceOf(emit.TypeOf(values[0])), mapped(slices.SortedFunc(slices.Values(values), order), constant)...)
}
