// Package ranksort sorts rows by counting, and compares only a few. A Sorter takes their
// keys as columns; Sort takes one integer rank, and a comparison for where ranks tie.
package ranksort

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// An Entry stands for a row.
type Entry struct {
	Rank int64
	Row  int
}

// Sort orders the entries by rank, then by compare on their rows, then by row.
func Sort(entries []Entry, compare func(i, j int) int) {
	s := sorter{order: func(a, b Entry) int {
		if a.Rank != b.Rank {
			return cmp.Compare(a.Rank, b.Rank)
		}
		return cmp.Or(compare(a.Row, b.Row), a.Row-b.Row)
	}}
	if len(entries) > few {
		s.spare = mem.Make[Entry](len(entries))
	}
	s.sort(entries)
}

// This many entries are not worth a pass of counting.
const few = 24

type sorter struct {
	order func(a, b Entry) int
	spare []Entry
}

// sort distributes entries by the top byte of their ranks' spread, and recurses.
func (s *sorter) sort(entries []Entry) {
	if len(entries) <= few {
		s.insert(entries)
		return
	}
	lo, hi := entries[0].Rank, entries[0].Rank
	for _, e := range entries {
		lo, hi = min(lo, e.Rank), max(hi, e.Rank)
	}
	if lo == hi {
		slices.SortFunc(entries, s.order)
		return
	}
	shift := max(0, bits.Len64(uint64(hi-lo))-8)
	var ends [257]int
	for _, e := range entries {
		ends[uint64(e.Rank-lo)>>shift+1]++
	}
	for digit := range 256 {
		ends[digit+1] += ends[digit]
	}
	for _, e := range entries {
		at := &ends[uint64(e.Rank-lo)>>shift]
		s.spare[*at] = e
		*at++
	}
	copy(entries, s.spare)
	start := 0
	for _, end := range ends[:256] {
		if end-start > 1 {
			s.sort(entries[start:end])
		}
		start = end
	}
}

func (s *sorter) insert(entries []Entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && (e.Rank < entries[j-1].Rank || e.Rank == entries[j-1].Rank && s.order(e, entries[j-1]) < 0); j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}
