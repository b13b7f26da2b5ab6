package nested

import (
	"cmp"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

func compare(a, b string) int {
	return cmp.Compare(value.Item(a).Canonical(), value.Item(b).Canonical())
}

// Position returns where an item first is in a list, counted from 1. A NULL finds a NULL.
func Position(list, item string) (int32, bool) {
	wanted := value.Item(item).Canonical()
	for i, it := range value.Nested(list).All() {
		if len(it) == len(wanted) && it.Canonical() == wanted {
			return int32(i + 1), true
		}
	}
	return 0, false
}

// Contains reports whether an item is in a list, or gives NULL if it is NULL.
func Contains(list, item string) (found, known bool) {
	_, found = Position(list, item)
	return found, item != null
}

// Extreme returns the item that is least, or with a sign of -1 greatest, apart from NULLs.
func Extreme(list string, sign int) string {
	best := null
	for _, it := range value.Nested(list).All() {
		if !it.IsNull() && (best == null || sign*compare(string(it), best) < 0) {
			best = string(it)
		}
	}
	return best
}

// A set holds items. Most lists are so short that a search of them beats hashing.
type set struct {
	few   [16]value.Item
	count int
	many  map[value.Item]struct{}
}

func (s *set) has(it value.Item) bool {
	it = it.Canonical()
	for _, held := range s.few[:min(s.count, len(s.few))] {
		if held == it {
			return true
		}
	}
	_, ok := s.many[it]
	return ok
}

// add reports whether the item is new.
func (s *set) add(it value.Item) bool {
	switch {
	case s.has(it):
		return false
	case s.count < len(s.few):
		s.few[s.count] = it.Canonical()
	case s.many == nil:
		s.many = map[value.Item]struct{}{it.Canonical(): {}}
	default:
		s.many[it.Canonical()] = struct{}{}
	}
	s.count++
	return true
}

func (s *set) addAll(list string) {
	for _, it := range value.Nested(list).All() {
		s.add(it)
	}
}

// Distinct returns the first of each value in a list.
func Distinct(b *fn.Buffer, list string, keepNull bool) string {
	return Among(b, list, "", false, keepNull)
}

// Among is [Distinct] for the elements that are in another list, or for those that are not.
func Among(b *fn.Buffer, list, other string, in, keepNull bool) string {
	var others, seen set
	others.addAll(other)
	out := open(b, len(list), 0)
	for _, it := range value.Nested(list).All() {
		if (keepNull || !it.IsNull()) && others.has(it) == in && seen.add(it) {
			out.Item(it)
		}
	}
	return finish(b, out)
}

// HasAny reports whether the lists share an element that is not NULL.
func HasAny(list, wanted string) bool { return someIs(true, list, wanted) }

// HasAll reports whether a list has all that is wanted, apart from NULLs.
func HasAll(list, wanted string) bool { return !someIs(false, list, wanted) }

func someIs(in bool, list, wanted string) bool {
	var held set
	held.addAll(list)
	for _, it := range value.Nested(wanted).All() {
		if !it.IsNull() && held.has(it) == in {
			return true
		}
	}
	return false
}
