package ranksort

import (
	"math"
	"math/bits"
	"sync"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A Sorter sorts rows by columns of keys, and can be used again.
//
// It packs as many leading bits of the keys as it can into half a word, leaving out those
// that all rows share, and sorts by those with a few passes of counting. Each run of rows
// that still tie is then sorted in the same way, by the bits that come next.
type Sorter struct {
	// Ties tells, for each place in the order but the first, in how many leading columns
	// its row equals the one before.
	Ties []uint16

	columns        []Column
	entries, spare []uint64 // packed keys above, and the row below
	counts         *counts  // while it sorts
}

type counts [passes][1 << maxDigit]uint32

// To make these would take longer than to sort a few rows.
var idleCounts = sync.Pool{New: func() any { return new(counts) }}

const (
	passes   = 3
	maxDigit = 11
	halfWord = 32

	// This many rows are sorted by comparing them.
	fewRows = 12
)

// MaxRows is the most that a Sorter takes.
const MaxRows = math.MaxInt32

// Sort orders n rows. Those that tie keep their order.
func (s *Sorter) Sort(columns []Column, n int) {
	s.columns, s.Ties = columns, mem.Grow(s.Ties[:0], n)[:n]
	s.entries, s.spare = mem.Grow(s.entries[:0], n)[:n], mem.Grow(s.spare[:0], n)[:n]
	for i := range s.entries {
		s.entries[i] = uint64(i)
	}
	if n > 0 {
		s.Ties[0], s.counts = 0, idleCounts.Get().(*counts)
		defer idleCounts.Put(s.counts)
		s.refine(s.entries, s.Ties, depth{})
	}
}

// Row returns the row at a place in the order.
func (s *Sorter) Row(place int) uint32 { return uint32(s.entries[place]) }

// A depth says how far the keys of some rows are known to be equal.
type depth struct {
	column int
	offset int  // in a text
	loaded bool // the column's words are those of the texts at that offset
}

// refine sorts entries that are equal down to a depth, and sets their ties but the first.
func (s *Sorter) refine(entries []uint64, ties []uint16, at depth) {
	if len(entries) <= fewRows {
		s.insert(entries, ties, at.column)
		return
	}
	digit := min(bits.Len(uint(len(entries))), maxDigit)
	var owners [halfWord + 1]uint16 // the column of each packed bit, from the highest
	width, at := s.pack(entries, at, min(passes*digit, halfWord), &owners)
	s.count(entries, width, digit)

	owners[width] = uint16(at.column)
	for i := 1; i < len(entries); i++ {
		ties[i] = owners[width-bits.Len32(uint32((entries[i]^entries[i-1])>>halfWord))]
	}
	if at.column == len(s.columns) {
		return
	}
	for start, end := 0, 1; start < len(entries); start, end = end, end+1 {
		for end < len(entries) && (entries[end]^entries[start])>>halfWord == 0 {
			end++
		}
		if end-start > 1 {
			s.refine(entries[start:end], ties[start:end], at)
		}
	}
}

// pack gives the entries at most room bits of key. It returns how many, and the depth to
// which entries with the same bits are equal.
func (s *Sorter) pack(entries []uint64, at depth, room int, owners *[halfWord + 1]uint16) (width int, _ depth) {
	for ; at.column < len(s.columns) && width < room; at = (depth{column: at.column + 1}) {
		c := &s.columns[at.column]
		if len(c.Words) == 0 {
			continue
		}
		least, needed, continues := c.spread(entries, &at)
		taken := min(needed, room-width)
		if taken > 0 {
			keep := uint64(0) // an earlier round may have left bits
			if width > 0 {
				keep = math.MaxUint32
			}
			words, drop := c.Words, uint(needed-taken)&63
			for i, e := range entries {
				row := uint32(e)
				entries[i] = ((e>>halfWord&keep)<<(uint(taken)&63)|uint64(words[row]-least)>>drop)<<halfWord | uint64(row)
			}
		}
		for range taken {
			owners[width] = uint16(at.column)
			width++
		}
		if taken < needed {
			return width, at
		}
		if continues {
			return width, depth{column: at.column, offset: at.offset + textBytes}
		}
	}
	return width, at
}

// spread returns the least word of the entries and the bits that tell theirs apart. For
// texts it first makes the words, past all that they share, and says if any is longer.
func (c *Column) spread(entries []uint64, at *depth) (least int64, width int, continues bool) {
	if len(c.Texts) > 0 {
		continues = c.load(entries, at)
	}
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for _, e := range entries {
		word := c.Words[uint32(e)]
		least, most = min(least, word), max(most, word)
	}
	return least, bits.Len64(uint64(most - least)), continues
}

func (c *Column) load(entries []uint64, at *depth) (continues bool) {
	rest := func(e uint64) string { s := c.Texts[uint32(e)]; return s[min(at.offset, len(s)):] }
	if at.loaded {
		for _, e := range entries {
			if len(rest(e)) > textBytes {
				return true
			}
		}
		return false
	}
	shared := rest(entries[len(entries)-1])
	for i := 0; i < len(entries) && shared != ""; i++ {
		shared = sharedPrefix(shared, rest(entries[i]))
	}
	at.offset, at.loaded = at.offset+len(shared), true
	longest := 0
	for _, e := range entries {
		s := rest(e)
		c.Words[uint32(e)], longest = c.textWord(s), max(longest, len(s))
	}
	return longest > textBytes
}

// count sorts entries by keys of some width, from the lowest digit up.
func (s *Sorter) count(entries []uint64, width, digit int) {
	ascending := 1
	for ascending < len(entries) && entries[ascending-1] < entries[ascending] {
		ascending++
	}
	if ascending == len(entries) {
		return
	}
	needed := (width + digit - 1) / digit
	digit = (width + needed - 1) / needed
	const bound = 1<<maxDigit - 1 // spares the loops their checks
	counts := s.counts
	mask, step := uint64(1)<<digit-1, uint(digit)&63
	for pass := range passes {
		clear(counts[pass][:mask+1])
	}
	if needed == 1 {
		for _, e := range entries {
			counts[0][e>>halfWord&bound]++
		}
	} else {
		for _, e := range entries {
			key := e >> halfWord
			counts[0][key&mask&bound]++
			counts[1][key>>step&mask&bound]++
			counts[2][key>>step>>step&bound]++
		}
	}
	from, to := entries, s.spare[:len(entries)]
	for pass := range needed {
		next, shift, start := &counts[pass], uint(halfWord+pass*digit)&63, uint32(0)
		for d, n := range next[:mask+1] {
			next[d], start = start, start+n
		}
		for _, e := range from {
			at := &next[e>>shift&mask&bound]
			to[*at] = e
			*at++
		}
		from, to = to, from
	}
	if needed%2 == 1 {
		copy(entries, from)
	}
}

// insert keeps the ties as it goes: a row lands between the last two that it was compared with.
func (s *Sorter) insert(entries []uint64, ties []uint16, column int) {
	for i := 1; i < len(entries); i++ {
		e, j, after := entries[i], i, 0
		for ; j > 0; j-- {
			order, equal := Compare(s.columns, int(uint32(entries[j-1])), s.columns, int(uint32(e)), column)
			if order <= 0 {
				ties[j] = uint16(equal)
				break
			}
			entries[j], ties[j], after = entries[j-1], ties[j-1], equal
		}
		if entries[j] = e; j < i {
			ties[j+1] = uint16(after)
		}
	}
}
