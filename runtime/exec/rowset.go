package exec

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
)

// A rowSet is a growing set of rows, of which it holds the keys. Rows that differ only in
// the lowest six bits of their last number are one member, with a bit for each. So a set of
// dense ids is a bitmap, and stays in the cache.
type rowSet struct {
	keys    keyReaders
	present []uint64 // for each member
	overflow

	// The members, if the only key is a number.
	numbers      hash.Numbering
	numbered     []int64
	fresh, known [column.Window]hash.Move

	// And otherwise.
	members []ranksort.Column
	slots   []uint64 // open addressing: the top half of a hash, and a member from 1
	hashes  []int64
	touched uint64

	// Of a window of rows.
	columns []ranksort.Column
	found   [column.Window]uint32 // the member of each
	bits    [column.Window]uint64 // and its bit there
	moves   []hash.Move
}

// addNew adds the rows that the set lacks, and returns a copy of those.
func (s *rowSet) addNew(rows array) array {
	s.moves = s.moves[:0]
	eachWindow(rows, func(start int, window array) {
		if s.swap == nil && !s.space.Holds(s.bytes()) {
			s.moveToFile()
		}
		s.columns = s.keys.read(window, s.columns)
		if s.takeBits(window.len()); len(s.keys) == 1 && len(s.columns[1].Texts) == 0 {
			s.findNumbers()
		} else {
			s.findRows(window.len())
		}
		for row, member := range s.found[:window.len()] {
			if s.present[member]&s.bits[row] == 0 {
				s.present[member] |= s.bits[row]
				s.sum += s.bits[row]
				s.moves = append(s.moves, hash.Move{To: uint32(len(s.moves)), From: uint32(start + row)})
			}
		}
	})
	if len(s.moves) == rows.len() {
		return rows
	}
	added := rows.make(len(s.moves))
	added.move(s.moves, rows)
	return added
}

// takeBits moves the lowest bits of the last number from the columns to s.bits.
func (s *rowSet) takeBits(rows int) {
	for at := len(s.columns) - 1; at > 0; at -= columnsPerKey {
		if c := &s.columns[at]; len(c.Texts) == 0 {
			for row, word := range c.Words {
				s.bits[row], c.Words[row] = 1<<(word&63), word>>6
			}
			return
		}
	}
	for row := range rows {
		s.bits[row] = 1
	}
}

// findNumbers is findRows for one number, which needs no comparing.
func (s *rowSet) findNumbers() {
	keys := s.columns[1].Words
	for row, null := range s.columns[0].Words {
		keys[row] |= null & 1 << 62 // which no number has in place of its sign
	}
	if s.columns[0].Words = s.columns[0].Words[:0]; s.swap != nil {
		s.findRows(len(keys))
		return
	}
	if s.present == nil {
		s.numbers.Reset(0, 0, 0)
	}
	fresh, known := s.numbers.Number(keys, s.fresh[:], s.known[:])
	for _, moves := range [...][]hash.Move{fresh, known} {
		for _, m := range moves {
			s.found[m.From] = m.To
		}
	}
	s.present, s.numbered = mem.Grow(s.present, len(fresh))[:s.numbers.Len()], mem.Grow(s.numbered, len(fresh))[:s.numbers.Len()]
	for _, m := range fresh {
		s.numbered[m.To] = keys[m.From]
	}
}

// findRows finds or adds the member of each row of the columns.
func (s *rowSet) findRows(rows int) {
	s.makeRoom(rows)
	s.hashes = mem.Sized(s.hashes, rows)
	hashKeys(s.columns, s.hashes)
	for _, h := range s.hashes { // so that the cache misses overlap
		s.touched |= s.slots[s.home(uint64(h))]
	}
	for row, h := range s.hashes {
		s.found[row] = s.member(row, uint64(h))
	}
}

func (s *rowSet) home(hash uint64) uint64 { return hash >> bits.LeadingZeros64(uint64(len(s.slots)-1)) }

func (s *rowSet) next(at uint64) uint64 { return (at + 1) & uint64(len(s.slots)-1) }

func (s *rowSet) member(row int, hash uint64) uint32 {
	at, n := s.home(hash), len(s.present)
	for ; s.slots[at] != 0; at = s.next(at) {
		if slot := s.slots[at]; slot>>32 == hash>>32 {
			if order, _ := ranksort.Compare(s.columns, row, s.members, int(uint32(slot))-1, 0); order == 0 {
				return uint32(slot) - 1
			}
		}
	}
	for i := range s.columns {
		switch c, member := &s.columns[i], &s.members[i]; {
		case len(c.Texts) > 0:
			member.Texts = append(grown(s.memory, member.Texts, 1), s.keepText(c.Texts[row]))
		case len(member.Words) > 0 || c.Word(row) != 0: // until then it stays empty
			member.Words = append(grown(s.memory, member.Words, n+1-len(member.Words))[:n], c.Word(row))
			s.sum += uint64(c.Word(row))
		}
	}
	s.present, s.slots[at] = append(grown(s.memory, s.present, 1), 0), hash>>32<<32|uint64(n+1)
	s.sum += s.slots[at]
	return uint32(n)
}

func (s *rowSet) makeRoom(more int) {
	if s.members == nil {
		s.members = make([]ranksort.Column, columnsPerKey*len(s.keys))
	}
	n := len(s.present) + more
	if 3*n <= 2*len(s.slots) {
		return
	}
	if n > ranksort.MaxRows {
		fn.Fail("a recursive UNION can have at most 2,147,483,647 rows")
	}
	old := s.slots
	s.slots = mem.MakeIn[uint64](s.memory, 2<<bits.Len(uint(n)))
	for _, slot := range old {
		if slot != 0 {
			at := s.home(slot)
			for s.slots[at] != 0 {
				at = s.next(at)
			}
			s.slots[at] = slot
		}
	}
}
