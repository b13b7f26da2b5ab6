package column

import "strings"

// A Set is some ranges of integers or of strings. Its methods return a smaller set,
// and never change it.
//
// It is an interface, and nothing that sees behind it is inlined, because Go compiles all
// methods of a generic type again in each package that can name it. That was a quarter of
// the time to compile a query.
type Set[T int64 | string] interface {
	AtLeast(v T) Set[T]           // without the values below v
	AtMost(v T) Set[T]            // without the values above v
	Above(v T) Set[T]             // without v and the values below it
	Below(v T) Set[T]             // without v and the values above it
	Equal(values ...T) Set[T]     // without any value but those given
	Except(other Set[T]) Set[T]   // without the values of the other set
	Within(sets ...Set[T]) Set[T] // without the values that are in none of the sets
}

// Any returns the set of all integers.
//
//go:noinline
func Any() Set[int64] { return allInts }

// AnyText returns the set of all strings.
//
//go:noinline
func AnyText() Set[string] { return allTexts }

var (
	allInts  Set[int64]  = opaque[int64]{anyInt}
	allTexts Set[string] = opaque[string]{ranges[string]{startsIn: true}}
)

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

// opaque is the one implementation of Set.
type opaque[T int64 | string] struct{ of ranges[T] }

func rangesOf[T int64 | string](s Set[T]) ranges[T] { return s.(opaque[T]).of }

func (s opaque[T]) AtLeast(v T) Set[T]         { return opaque[T]{s.of.AtLeast(v)} }
func (s opaque[T]) AtMost(v T) Set[T]          { return opaque[T]{s.of.AtMost(v)} }
func (s opaque[T]) Above(v T) Set[T]           { return opaque[T]{s.of.Above(v)} }
func (s opaque[T]) Below(v T) Set[T]           { return opaque[T]{s.of.Below(v)} }
func (s opaque[T]) Equal(values ...T) Set[T]   { return opaque[T]{s.of.Equal(values...)} }
func (s opaque[T]) Except(other Set[T]) Set[T] { return opaque[T]{s.of.Except(rangesOf(other))} }

func (s opaque[T]) Within(sets ...Set[T]) Set[T] {
	all := make([]ranges[T], len(sets))
	for i, set := range sets {
		all[i] = rangesOf(set)
	}
	return opaque[T]{s.of.Within(all...)}
}
