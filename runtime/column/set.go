package column

import (
	"math"
	"slices"
	"strings"
)

// A Set is some ranges of integers or of strings. Its methods return a smaller set,
// and never change it.
type Set[T int64 | string] struct {
	// Going up through the values, membership flips on reaching each edge.
	startsIn bool
	edges    []T
}

// Any returns the set of all integers.
func Any() Set[int64] { return Set[int64]{startsIn: true} }

// AnyText returns the set of all strings.
func AnyText() Set[string] { return Set[string]{startsIn: true} }

// Prefixed returns the set of the strings that start with the prefix.
func Prefixed(prefix string) Set[string] {
	from, end := AnyText().AtLeast(prefix), []byte(prefix)
	for i := len(end) - 1; i >= 0; i-- {
		if end[i]++; end[i] != 0 {
			return from.Below(string(end[:i+1]))
		}
	}
	return from
}

// Like returns a set that holds all the matches of a LIKE pattern, and perhaps more.
func Like(pattern, escape string) Set[string] {
	if i := strings.IndexAny(pattern, "%_"+escape); i >= 0 {
		pattern = pattern[:i]
	}
	return Prefixed(pattern)
}

// upTo returns the set of the values that are at most v.
func upTo[T int64 | string](v T) Set[T] {
	switch next := any(&v).(type) {
	case *string:
		*next += "\x00"
	case *int64:
		if *next == math.MaxInt64 {
			return Set[T]{startsIn: true}
		}
		*next++
	}
	return Set[T]{true, []T{v}}
}

// AtLeast returns s without the values below v.
func (s Set[T]) AtLeast(v T) Set[T] { return s.and(Set[T]{false, []T{v}}) }

// AtMost returns s without the values above v.
func (s Set[T]) AtMost(v T) Set[T] { return s.and(upTo(v)) }

// Above returns s without v and the values below it.
func (s Set[T]) Above(v T) Set[T] { return s.Except(upTo(v)) }

// Below returns s without v and the values above it.
func (s Set[T]) Below(v T) Set[T] { return s.and(Set[T]{true, []T{v}}) }

// Equal returns s without any value but those given.
func (s Set[T]) Equal(values ...T) Set[T] {
	var listed Set[T]
	for _, v := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if last := len(listed.edges) - 1; last >= 0 && listed.edges[last] == v {
			listed.edges = listed.edges[:last]
		} else {
			listed.edges = append(listed.edges, v)
		}
		listed.edges = append(listed.edges, upTo(v).edges...)
	}
	return s.and(listed)
}

// Except returns s without the values of the other set.
func (s Set[T]) Except(other Set[T]) Set[T] { return s.and(other.not()) }

// Within returns s without the values that are in none of the sets.
func (s Set[T]) Within(sets ...Set[T]) Set[T] { return s.Except(outside(sets)) }

func outside[T int64 | string](sets []Set[T]) Set[T] {
	switch len(sets) {
	case 0:
		return Set[T]{startsIn: true}
	case 1:
		return sets[0].not()
	}
	return outside(sets[:len(sets)/2]).and(outside(sets[len(sets)/2:]))
}

func (s Set[T]) not() Set[T] { return Set[T]{!s.startsIn, s.edges} }

// and merges the edges of two sets. While it does, each set is what is left of it.
func (s Set[T]) and(other Set[T]) Set[T] {
	both := Set[T]{startsIn: s.startsIn && other.startsIn}
	for len(s.edges)+len(other.edges) > 0 {
		if len(s.edges) == 0 || len(other.edges) > 0 && other.edges[0] < s.edges[0] {
			s, other = other, s
		}
		edge, was := s.edges[0], s.startsIn && other.startsIn
		s = Set[T]{!s.startsIn, s.edges[1:]}
		if len(other.edges) > 0 && other.edges[0] == edge {
			other = Set[T]{!other.startsIn, other.edges[1:]}
		}
		if was != (s.startsIn && other.startsIn) {
			both.edges = append(both.edges, edge)
		}
	}
	return both
}

// reached returns the number of edges that are at most v.
func (s Set[T]) reached(v T) int {
	n, found := slices.BinarySearch(s.edges, v)
	if found {
		n++
	}
	return n
}

func (s Set[T]) holds(v T) bool { return s.startsIn != (s.reached(v)%2 == 1) }

// between returns the simplest set that agrees with s from lo to hi.
func (s Set[T]) between(lo, hi T) Set[T] {
	return Set[T]{s.holds(lo), s.edges[s.reached(lo):s.reached(max(lo, hi))]}
}

// judge says how many of the values from lo to hi are in s.
func (s Set[T]) judge(lo, hi T) verdict {
	if s = s.between(lo, hi); len(s.edges) > 0 {
		return some
	}
	return verdictOf(s.startsIn, !s.startsIn)
}
