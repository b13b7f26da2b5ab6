package exec

import (
	"math/bits"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
)

// A Piler shuffles the rows of a task by the groups of an Order. The stage appends to
// Rows, and calls Flush after each batch of its input.
type Piler[R any] struct {
	Rows []R
	out  piler
}

type piler struct {
	sifter
	task  *Task
	piles []*pile
}

// Piler returns the task's writer.
func (s Sorted[R]) Piler(t *Task) *Piler[R] { return (*Piler[R])(unsafe.Pointer(newPiler(t, s.order))) }

func newPiler(t *Task, o *ordering) *Piler[AnyRow] {
	w := o.take()
	t.attempt.Defer(func() { o.release(w) })
	p := &Piler[AnyRow]{out: piler{sifter: sifter{ordering: o, w: w, useless: o.wanted == NoLimit}, task: t}}
	if w.arrays[1] != nil {
		p.Rows = rowsOf[AnyRow](w.arrays[1])[:0]
	}
	t.output = func() any {
		p.out.pileUp(holding(o.empty, p.Rows))
		w.arrays[1] = holding(o.empty, p.Rows[:cap(p.Rows)])
		return p.out.piles
	}
	return p
}

// Flush piles up the rows if there are enough.
func (p *Piler[R]) Flush() { p.Rows = p.Rows[:p.out.flush(*(*[]AnyRow)(unsafe.Pointer(&p.Rows)))] }

func (p *piler) flush(written []AnyRow) (left int) {
	rows := holding(p.empty, written)
	switch p.task.Poll(); {
	case !p.useless:
		return p.sift(rows).len()
	case rows.len() < pileRows && !p.task.weighsMuch(rows):
		return rows.len()
	}
	p.pileUp(rows)
	return 0
}

func (p *piler) pileUp(rows array) {
	p.piles = append(p.piles, newPile(spaceOf(p.task.attempt), func(rows array, hashes []int64) {
		p.w.columns = p.keys[:p.per].read(rows, p.w.columns)
		hashKeys(p.w.columns, hashes[:rows.len()])
	}, rows))
}

// A sifter drops the rows of a task that cannot be among the first of their groups. It
// sorts what it has now and then, and compares later rows with the last that each group wants.
type sifter struct {
	*ordering
	w             *workspace
	seen, trimmed int // rows that were left by the last sift, and by the last trim
	useless       bool

	cutoffs []ranksort.Column
	slots   []cutoffSlot // open addressing, by the top bits of a hash
	hashes  []int64
}

type cutoffSlot struct {
	hash   int64
	cutoff int // from 1
}

// sift returns the rows less those that it drops, in the same memory.
func (s *sifter) sift(rows array) array {
	if len(s.slots) > 0 {
		rows = rows.cut(0, s.seen+s.dropLosers(rows.cut(s.seen, rows.len())))
	}
	if rows.len() >= 2*s.trimmed+2*column.Window {
		rows = s.trim(rows)
	}
	s.seen = rows.len()
	return rows
}

func (s *sifter) hashGroups(columns []ranksort.Column, n int) []int64 {
	s.hashes = mem.Sized(s.hashes, n)
	hashKeys(columns[:columnsPerKey*s.per], s.hashes)
	return s.hashes
}

func (s *sifter) slot(hash int64) *cutoffSlot {
	mask := uint64(len(s.slots) - 1)
	at := uint64(hash) >> bits.LeadingZeros64(mask)
	for s.slots[at].cutoff != 0 && s.slots[at].hash != hash {
		at = (at + 1) & mask
	}
	return &s.slots[at]
}

func (s *sifter) dropLosers(rows array) (kept int) {
	w := s.w
	w.columns, w.moves = s.keys.read(rows, w.columns), w.moves[:0]
	for row, h := range s.hashGroups(w.columns, rows.len()) {
		if cutoff := s.slot(h).cutoff; cutoff != 0 {
			order, equal := ranksort.Compare(w.columns, row, s.cutoffs, cutoff-1, 0)
			if equal >= columnsPerKey*s.per && (order > 0 || order == 0 && !s.withTies) {
				continue
			}
		}
		w.moves = append(w.moves, hash.Move{To: uint32(len(w.moves)), From: uint32(row)})
	}
	rows.move(w.moves, rows)
	return len(w.moves)
}

func (s *sifter) trim(rows array) array {
	w, n := s.w, rows.len()
	kept := s.limited(w, []array{rows}, 0, s.wanted)
	var lasts []hash.Move
	groups, place := 1, int64(0)
	for i, ties := range w.Ties {
		if i > 0 && int(ties) < columnsPerKey*s.per {
			groups, place = groups+1, 0
		}
		if place++; place == s.wanted {
			lasts = append(lasts, hash.Move{To: uint32(len(lasts)), From: w.Row(i)})
		}
	}
	cutoffs := rows.make(len(lasts))
	cutoffs.move(lasts, rows)
	s.cutoffs, s.slots = s.keys.read(cutoffs, s.cutoffs), make([]cutoffSlot, 4<<bits.Len(uint(len(lasts))))
	for i, h := range s.hashGroups(s.cutoffs, len(lasts)) {
		*s.slot(h) = cutoffSlot{h, i + 1}
	}
	s.trimmed = kept.len()
	s.useless = groups > n*3/4 || n >= pileRows/2 && s.trimmed > n*3/4
	rows.put(0, kept)
	return rows.cut(0, s.trimmed)
}
