package gather

import (
	"cmp"
	"math"

	"github.com/rddc/rddc/runtime/value"
)

type tally[T any] struct {
	value T
	count int
}

// tallies counts the distinct values, in the order in which they first occur.
func tallies[T comparable](values []T) (counted []tally[T]) {
	places := map[T]int{}
	for _, v := range values {
		place, known := places[v]
		if !known {
			place, places[v], counted = len(counted), len(counted), append(counted, tally[T]{value: v})
		}
		counted[place].count++
	}
	return counted
}

func mode[T comparable](values []T, compare func(a, b T) int, ties int) T {
	var best tally[T]
	for _, t := range tallies(values) {
		if t.count > best.count || t.count == best.count && ties*compare(t.value, best.value) > 0 {
			best = t
		}
	}
	return best.value
}

// ModeWord returns the most frequent of some [Words]. Of several it takes the least, the
// first or the greatest as ties is -1, 0 or 1.
func ModeWord(gathered string, ties int) int64 {
	return mode(unpack[int64](gathered), cmp.Compare, ties)
}

// ModeWide is [ModeWord] for [Wides].
func ModeWide(gathered string, ties int) value.Int128 {
	return mode(unpack[value.Int128](gathered), wides.compare, ties)
}

// ModeSpan is [ModeWord] for [Wides] that are intervals.
func ModeSpan(gathered string, ties int) value.Span {
	return value.SpanFromBits(mode(unpack[value.Int128](gathered), spans.compare, ties))
}

// ModeText is [ModeWord] for [Texts].
func ModeText(gathered string, ties int) string {
	return mode(unpackTexts(gathered), texts.compare, ties)
}

// Entropy returns the entropy in bits of some [Texts].
func Entropy(gathered string) (bits float64) {
	values := unpackTexts(gathered)
	for _, t := range tallies(values) {
		count, all := float64(t.count), float64(len(values))
		bits += float64(count / all * math.Log2(all/count))
	}
	return bits
}
