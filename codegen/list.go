package codegen

import (
	"cmp"
	"reflect"
	"slices"
)

// Go takes half a millisecond to compile each case of a switch, so a longer list is searched as data.
const maxSwitchedIn = 256

// sortedList returns integers or strings as a slice of their own type, in order, and nil for other values.
func sortedList(values []any) any {
	var order func(a, b any) int
	switch first := reflect.ValueOf(values[0]); {
	case first.CanInt():
		order = func(a, b any) int { return cmp.Compare(reflect.ValueOf(a).Int(), reflect.ValueOf(b).Int()) }
	case first.Kind() == reflect.String:
		order = func(a, b any) int { return cmp.Compare(a.(string), b.(string)) }
	default:
		return nil
	}
	list := reflect.MakeSlice(reflect.SliceOf(reflect.TypeOf(values[0])), 0, len(values))
	for _, v := range slices.SortedFunc(slices.Values(values), order) {
		list = reflect.Append(list, reflect.ValueOf(v))
	}
	return list.Interface()
}
