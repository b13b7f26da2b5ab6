package exec

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
)

// A groupTable merges partial groups into one row for each key.
type groupTable struct {
	*Groups
	*keyMemory
	rows array // by number

	shuffled bool // the partial groups come from other tasks

	unpacked spare
}

// keyMemory is the part of a table that any query can use after another.
type keyMemory struct {
	numbers      hash.Numbering
	keys         [column.Window]int64
	fresh, known [column.Window]hash.Move
}

// A keyRange is the keys that a table holds in an array. Others go to a hash table.
type keyRange struct {
	base int64
	span int
}

// reset empties the table. It expects as many keys outside the range as it last had.
func (t *groupTable) reset(r keyRange) { t.numbers.Reset(r.base, r.span, t.numbers.Hashed()) }

func (t *groupTable) add(chunks ...array) { t.addPart(chunks, 0, 1) }

// addPart adds only the keys that fall to one of several parts of a bucket.
func (t *groupTable) addPart(chunks []array, part, parts int) {
	t.unpacked.eachWindow(chunks, func(window array) {
		if t.shuffled {
			touchLongKeys(window)
		}
		keys, moves := t.keys[:window.len()], t.fresh[:0]
		if t.key(window, keys); parts == 1 {
			t.addAs(keys, window)
			return
		}
		for i, k := range keys {
			if int(spread(k)>>32)&(parts-1) == part {
				keys[len(moves)], moves = k, append(moves, hash.Move{To: uint32(len(moves)), From: uint32(i)})
			}
		}
		own := window.make(len(moves))
		own.move(moves, window)
		t.addAs(keys[:len(moves)], own)
	})
}

// bytes estimates the table's memory, from a sample of its groups.
func (t *groupTable) bytes() int {
	n := t.numbers.Len()
	sampled := min(n, 64)
	return n * (t.rows.cut(0, sampled).bytes()/max(sampled, 1) + bytesPerKey)
}

// About what a hash table takes for each key.
const bytesPerKey = 48

// addAs takes rows with the same hash for one group, which nearly always they are.
// One that is not tries again, with the next hash.
func (t *groupTable) addAs(keys []int64, partials array) {
	fresh, known := t.numbers.Number(keys, t.fresh[:], t.known[:])
	t.reserve(t.numbers.Len())
	t.rows.move(fresh, partials)
	for _, m := range t.merge(t.rows, partials, known) {
		t.addAs([]int64{keys[m.From] + 1}, partials.cut(int(m.From), int(m.From)+1))
	}
}

func (t *groupTable) reserve(rows int) {
	if old := t.rows; rows > old.len() {
		t.rows = old.make(max(rows+min(rows, column.Window), 2*old.len()))
		t.rows.put(0, old)
	}
}

// drain returns the groups, which stay in the table's memory: first those within its
// range, in the order of their keys, and then the others as they appeared.
func (t *groupTable) drain() (within, others array) {
	end := t.numbers.Len()
	t.reserve(end)
	n, moves := uint32(0), t.fresh[:0]
	for w, word := range t.numbers.Present() {
		for ; word != 0; word &= word - 1 {
			moves = append(moves, hash.Move{To: n, From: uint32(w*64 + bits.TrailingZeros64(word))})
			n++
		}
		if len(moves) > cap(moves)-64 {
			t.rows.move(moves, t.rows)
			moves = moves[:0]
		}
	}
	t.rows.move(moves, t.rows)
	return t.rows.cut(0, int(n)), t.rows.cut(end-t.numbers.Hashed(), end)
}

// partition returns the groups as a stage reads them.
func (t *groupTable) partition() any {
	within, others := t.drain()
	return chunkList{within, others}
}
