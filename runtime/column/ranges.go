package column

import (
	"math"
	"slices"
)

// ranges are what a Set is. The methods that have the same names do the same.
type ranges[T int64 | string] struct {
	// Going up through the values, membership flips on reaching each edge.
	startsIn bool
	edges    []T
}

var anyInt = ranges[int64]{startsIn: true}

// upTo returns the set of the values that are at most v.
func upTo[T int64 | string](v T) ranges[T] {
	switch next := any(&v).(type) {
	case *string:
		*next += "\x00"
	case *int64:
		if *next == math.MaxInt64 {
			return ranges[T]{startsIn: true}
		}
		*next++
	}
	return ranges[T]{true, []T{v}}
}

func (s ranges[T]) AtLeast(v T) ranges[T] { return s.and(ranges[T]{false, []T{v}}) }

func (s ranges[T]) AtMost(v T) ranges[T] { return s.and(upTo(v)) }

func (s ranges[T]) Above(v T) ranges[T] { return s.Except(upTo(v)) }

func (s ranges[T]) Below(v T) ranges[T] { return s.and(ranges[T]{true, []T{v}}) }

func (s ranges[T]) Equal(values ...T) ranges[T] {
	if !slices.IsSorted(values) {
		values = slices.Sorted(slices.Values(values))
	}
	listed := ranges[T]{edges: make([]T, 0, 2*len(values))}
	for i, v := range values {
		if i > 0 && v == values[i-1] {
			continue
		}
		if last := len(listed.edges) - 1; last >= 0 && listed.edges[last] == v {
			listed.edges = listed.edges[:last]
		} else {
			listed.edges = append(listed.edges, v)
		}
		listed.edges = append(listed.edges, upTo(v).edges...)
	}
	return s.and(listed)
}

func (s ranges[T]) Except(other ranges[T]) ranges[T] { return s.and(other.not()) }

func (s ranges[T]) Within(sets ...ranges[T]) ranges[T] { return s.Except(outside(sets)) }

func outside[T int64 | string](sets []ranges[T]) ranges[T] {
	switch len(sets) {
	case 0:
		return ranges[T]{startsIn: true}
	case 1:
		return sets[0].not()
	}
	return outside(sets[:len(sets)/2]).and(outside(sets[len(sets)/2:]))
}

func (s ranges[T]) not() ranges[T] { return ranges[T]{!s.startsIn, s.edges} }

// and merges the edges of two sets. While it does, each set is what is left of it.
func (s ranges[T]) and(other ranges[T]) ranges[T] {
	if s.startsIn && len(s.edges) == 0 {
		return other
	}
	both := ranges[T]{startsIn: s.startsIn && other.startsIn}
	for len(s.edges)+len(other.edges) > 0 {
		if len(s.edges) == 0 || len(other.edges) > 0 && other.edges[0] < s.edges[0] {
			s, other = other, s
		}
		edge, was := s.edges[0], s.startsIn && other.startsIn
		s = ranges[T]{!s.startsIn, s.edges[1:]}
		if len(other.edges) > 0 && other.edges[0] == edge {
			other = ranges[T]{!other.startsIn, other.edges[1:]}
		}
		if was != (s.startsIn && other.startsIn) {
			both.edges = append(both.edges, edge)
		}
	}
	return both
}

// reached returns the number of edges that are at most v.
func (s ranges[T]) reached(v T) int {
	n, found := slices.BinarySearch(s.edges, v)
	if found {
		n++
	}
	return n
}

func (s ranges[T]) holds(v T) bool { return s.startsIn != (s.reached(v)%2 == 1) }

// between returns the simplest set that agrees with s from lo to hi.
func (s ranges[T]) between(lo, hi T) ranges[T] {
	return ranges[T]{s.holds(lo), s.edges[s.reached(lo):s.reached(max(lo, hi))]}
}

// judge says how many of the values from lo to hi are in s.
func (s ranges[T]) judge(lo, hi T) verdict {
	if s = s.between(lo, hi); len(s.edges) > 0 {
		return some
	}
	return verdictOf(s.startsIn, !s.startsIn)
}
