package ranksort

import (
	"math"
	"sort"
	"strings"
)

// Bounds are a few sorted rows, which cut the order into ranges.
type Bounds struct {
	n      int
	levels []level
}

// A level narrows the bounds that a row may lie among. A column of texts makes two: one
// of words, which mostly settles it, and one of the texts themselves.
type level struct {
	column int
	Column
	prefix string  // that all bounds start with, if the words are made of texts
	runEnd []uint8 // for each bound, where those end that equal it down to this level
}

// MaxBounds is the most that Bounds can be.
const MaxBounds = math.MaxUint8

// NewBounds takes over the columns of n rows that are in order.
func NewBounds(columns []Column, n int) *Bounds {
	b := &Bounds{n: n}
	for i, c := range columns {
		l := level{column: i, Column: Column{Words: make([]int64, n), Desc: c.Desc}}
		if copy(l.Words, c.Words); len(c.Texts) == 0 {
			b.add(l)
			continue
		}
		l.prefix = c.Texts[0]
		for _, s := range c.Texts {
			l.prefix = sharedPrefix(l.prefix, s)
		}
		for row, s := range c.Texts {
			l.Words[row] = l.wordOf(s)
		}
		b.add(l)
		b.add(level{column: i, Column: c})
	}
	return b
}

func (b *Bounds) add(l level) {
	l.runEnd = make([]uint8, b.n)
	for i := b.n - 1; i >= 0; i-- {
		l.runEnd[i] = uint8(i + 1)
		if i+1 == b.n || len(b.levels) > 0 && b.levels[len(b.levels)-1].runEnd[i] == l.runEnd[i] {
			continue
		}
		if order, _ := Compare([]Column{l.Column}, i, []Column{l.Column}, i+1, 0); order == 0 {
			l.runEnd[i] = l.runEnd[i+1]
		}
	}
	b.levels = append(b.levels, l)
}

func (l *level) wordOf(s string) int64 {
	switch rest, ok := strings.CutPrefix(s, l.prefix); {
	case ok:
		return l.textWord(rest)
	case l.compareTexts(s, l.prefix) < 0:
		return math.MinInt64
	}
	return math.MaxInt64
}

// Place sets, for each row of the columns, how many bounds are below it and how many
// are not above it. It may go in any range from the one to the other.
func (b *Bounds) Place(columns []Column, below, upTo []uint8) {
	for i := range below {
		below[i], upTo[i] = 0, uint8(b.n)
	}
	for i := range b.levels {
		l := &b.levels[i]
		c := &columns[l.column]
		if len(c.Words) == 0 && allZero(l.Words) {
			continue
		}
		open := false
		for row, lo := range below {
			hi := upTo[row]
			if lo == hi {
				continue
			}
			var found bool
			switch {
			case len(l.Texts) > 0 && l.runEnd[lo] >= hi && c.Texts[row] == l.Texts[lo]: // as for the rows of a hot key
				found = true
			case len(l.Texts) > 0:
				var at int
				at, found = sort.Find(int(hi-lo), func(i int) int { return l.compareTexts(c.Texts[row], l.Texts[int(lo)+i]) })
				lo += uint8(at)
			case len(c.Texts) > 0:
				lo, found = l.find(l.wordOf(c.Texts[row]), lo, hi)
			default:
				lo, found = l.find(c.Word(row), lo, hi)
			}
			if below[row], upTo[row] = lo, lo; found {
				upTo[row], open = l.runEnd[lo], true
			}
		}
		if !open {
			return
		}
	}
}

func allZero(words []int64) bool {
	var all int64
	for _, word := range words {
		all |= word
	}
	return all == 0
}

func (l *level) find(word int64, lo, hi uint8) (uint8, bool) {
	if l.Words[lo] == word {
		return lo, true
	}
	at := lo + uint8(CountBelow(l.Words[lo:hi], word))
	return at, at < hi && l.Words[at] == word
}

// CountBelow is a binary search by arithmetic, since its branches would be mispredicted.
func CountBelow(words []int64, word int64) (count int) {
	for n := len(words); n > 0; n /= 2 {
		var below int
		if words[count+n/2] < word {
			below = 1
		}
		count += (n + 1) / 2 & -below
	}
	return count
}
