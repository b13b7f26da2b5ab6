package gather

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
)

// Moving follows the quantile of a frame that moves over some rows of words. It ranks them
// all once, and then keeps the ranks of the frame in a set, and its place in that.
type Moving struct {
	ranks  []int32 // of each row, or -1 if it has no value
	sorted []int64
	set    rankSet

	from, to, count int
	at, below       int // a rank, and how many of the set are lower
	pair            [2]int64
}

// NewMoving takes the word of each of n rows, if it has one.
func NewMoving(n int, word func(row int) (int64, bool)) *Moving {
	words, rows := mem.Make[int64](n)[:0], mem.Make[int32](n)[:0]
	m := &Moving{ranks: mem.Make[int32](n), set: newRankSet(n)}
	for row := range n {
		if w, ok := word(row); ok {
			words, rows = append(words, w), append(rows, int32(row))
		}
		m.ranks[row] = -1
	}
	s := new(ranksort.Sorter)
	s.Sort([]ranksort.Column{{Words: words}}, len(words))
	m.sorted = mem.Make[int64](len(words))
	for rank := range m.sorted {
		m.sorted[rank], m.ranks[rows[s.Row(rank)]] = words[s.Row(rank)], int32(rank)
	}
	return m
}

// Move takes the rows from one place to before another, and reports whether any has a value.
func (m *Moving) Move(from, to int) bool {
	m.flip(m.from, min(m.to, from), -1)
	m.flip(max(m.from, to), m.to, -1)
	m.flip(from, min(to, m.from), 1)
	m.flip(max(from, m.to), to, 1)
	m.from, m.to = from, to
	return m.count > 0
}

func (m *Moving) flip(from, to, change int) {
	for row := from; row < to; row++ {
		if rank := int(m.ranks[row]); rank >= 0 {
			if m.count += change; rank < m.at {
				m.below += change
			}
			m.set.flip(rank)
		}
	}
}

// seek returns the k-th lowest rank of the set.
func (m *Moving) seek(k int) int {
	for ; m.below > k; m.below-- {
		m.at = m.set.before(m.at)
	}
	for m.at = m.set.from(m.at); m.below < k; m.below++ {
		m.at = m.set.from(m.at + 1)
	}
	return m.at
}

// Discrete returns values and a fraction for which [DiscWord] gives the frame's quantile.
// The values last until the next call.
func (m *Moving) Discrete(q float64) (string, float64) {
	m.pair[0] = m.sorted[m.seek(discrete(m.count, q))]
	return pack(m.pair[:1]), 0
}

// Continuous is Discrete for [ContFloat] and its like.
func (m *Moving) Continuous(q float64) (string, float64) {
	k, towards := continuous(m.count, q)
	if m.pair[0] = m.sorted[m.seek(k)]; towards == 0 {
		return pack(m.pair[:1]), 0
	}
	m.pair[1] = m.sorted[m.set.from(m.at+1)]
	return pack(m.pair[:]), towards
}

// A rankSet is a bitmap, with a smaller one of its words that are not zero, and so on.
type rankSet [][]uint64

func newRankSet(n int) (s rankSet) {
	for ; len(s) == 0 || n > 1; n = n/64 + 1 {
		s = append(s, make([]uint64, n/64+1))
	}
	return s
}

func (s rankSet) flip(i int) {
	for _, level := range s {
		old := level[i/64]
		if level[i/64] ^= 1 << (i % 64); old != 0 && level[i/64] != 0 {
			return
		}
		i /= 64
	}
}

// from returns the lowest member that is at least i. There must be one.
func (s rankSet) from(i int) int {
	if higher := s[0][i/64] >> (i % 64); higher != 0 {
		return i + bits.TrailingZeros64(higher)
	}
	word := s[1:].from(i/64 + 1)
	return word*64 + bits.TrailingZeros64(s[0][word])
}

// before returns the highest member below i. There must be one.
func (s rankSet) before(i int) int {
	word, lower := i/64, s[0][i/64]&(1<<(i%64)-1)
	if lower == 0 {
		word = s[1:].before(word)
		lower = s[0][word]
	}
	return word*64 + bits.Len64(lower) - 1
}
