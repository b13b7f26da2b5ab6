package nested

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// Map returns a list of entries as a map, or fails if it cannot be one.
func Map(entries string) string {
	if !value.Nested(entries).HasProperKeys() {
		fn.Fail("the keys of a map must all differ, and none can be NULL")
	}
	return entries
}

// MapOfLists pairs keys with values, or fails.
func MapOfLists(b *fn.Buffer, keys, values string) string {
	if Len(keys) != Len(values) {
		fn.Failf("a map cannot have %d keys and %d values", Len(keys), Len(values))
	}
	return Map(Zip(b, keys, values))
}

// Column returns the list of one field of each of a map's entries.
func Column(b *fn.Buffer, entries string, field int) string {
	out := open(b, len(entries), 0)
	for _, entry := range value.Nested(entries).All() {
		out.Item(entry.Nested().At(field))
	}
	return finish(b, out)
}

func entryOf(entries, key string) value.Nested {
	wanted := value.Item(key).Canonical()
	for _, entry := range value.Nested(entries).All() {
		if k := entry.Nested().At(0); len(k) == len(wanted) && k.Canonical() == wanted {
			return entry.Nested()
		}
	}
	return ""
}

// Lookup returns the item that a map has under a key, which is NULL if there is none.
func Lookup(entries, key string) string { return string(entryOf(entries, key).At(1)) }

// LookupList is like [Lookup], but gives a list of the one value or of none.
func LookupList(b *fn.Buffer, entries, key string) string {
	if entry := entryOf(entries, key); entry != "" {
		return Pack(b, string(entry.At(1)))
	}
	return Pack(b)
}

// HasKey reports whether a map has a key, or gives NULL if that is NULL.
func HasKey(entries, key string) (found, known bool) { return entryOf(entries, key) != "", key != null }

// Merge returns a list of entries as a map, in which a key has its first place and its last value.
func Merge(b *fn.Buffer, entries string) string {
	var merged []string
	places := map[value.Item]int{}
	for _, entry := range value.Nested(entries).All() {
		key := entry.Nested().At(0).Canonical()
		if at, ok := places[key]; ok {
			merged[at] = string(entry)
		} else {
			places[key], merged = len(merged), append(merged, string(entry))
		}
	}
	return Pack(b, merged...)
}
