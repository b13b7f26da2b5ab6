package typed

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/value"
)

// These convert between nested values and Go's, given how to read or to write their parts.

func optional[T any](it value.Item, read func(value.Item) T) rdd.Null[T] {
	if it.IsNull() {
		return rdd.Null[T]{}
	}
	return rdd.Some(read(it))
}

// Field returns the field at an index of a struct.
func Field[T any](s string, index int, read func(value.Item) T) rdd.Null[T] {
	return optional(value.Nested(s).At(index), read)
}

// List returns the elements of a list.
func List[T any](list string, read func(value.Item) T) []rdd.Null[T] {
	elements := make([]rdd.Null[T], value.Nested(list).Len())
	for i, it := range value.Nested(list).All() {
		elements[i] = optional(it, read)
	}
	return elements
}

// Pairs returns the entries of a map, in their order.
func Pairs[K, V any](m string, key func(value.Item) K, read func(value.Item) V) []rdd.Pair[K, rdd.Null[V]] {
	pairs := make([]rdd.Pair[K, rdd.Null[V]], value.Nested(m).Len())
	for i, entry := range value.Nested(m).All() {
		pairs[i].Key, pairs[i].Value = key(entry.Nested().At(0)), optional(entry.Nested().At(1), read)
	}
	return pairs
}

// Map is like [Pairs] for keys that a Go map can have.
func Map[K comparable, V any](m string, key func(value.Item) K, read func(value.Item) V) map[K]rdd.Null[V] {
	entries := make(map[K]rdd.Null[V], value.Nested(m).Len())
	for _, entry := range value.Nested(m).All() {
		entries[key(entry.Nested().At(0))] = optional(entry.Nested().At(1), read)
	}
	return entries
}

// Encode returns the nested value that write makes of v.
func Encode[T any](v T, write func(*value.Builder, T)) string {
	var out value.Builder
	write(&out, v)
	return mem.Text(out.Bytes)
}

// AddList adds a list. A nil slice is an empty one.
func AddList[T any](out *value.Builder, elements []T, write func(*value.Builder, T)) {
	out.Open()
	for _, element := range elements {
		write(out, element)
	}
	out.Close()
}

// AddPairs adds a map, and fails the query if two keys are the same in SQL.
func AddPairs[K, V any](name string, out *value.Builder, pairs []rdd.Pair[K, V], key func(*value.Builder, K), write func(*value.Builder, V)) {
	out.Open()
	for _, pair := range pairs {
		out.Open()
		key(out, pair.Key)
		write(out, pair.Value)
		out.Close()
	}
	if !out.Close().HasProperKeys() {
		fn.Failf("%s: a map has the same key twice", name)
	}
}

// AddMap is like [AddPairs]. It puts the keys in order, since a Go map has none.
func AddMap[K comparable, V any](name string, out *value.Builder, m map[K]V, key func(*value.Builder, K), write func(*value.Builder, V)) {
	pairs := make([]rdd.Pair[string, V], 0, len(m))
	for k, v := range m {
		pairs = append(pairs, rdd.KV(Encode(k, key), v))
	}
	slices.SortFunc(pairs, func(a, b rdd.Pair[string, V]) int { return strings.Compare(a.Key, b.Key) })
	AddPairs(name, out, pairs, func(out *value.Builder, item string) { out.Item(value.Item(item)) }, write)
}
