package exec

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/ranksort"
)

// A Top collects the rows of a task that may be among the first of an Order. The
// stage appends to Rows those whose rank is at most Cutoff, and calls Flush after
// each batch of its input.
type Top[R any] struct {
	Rows   []R
	Cutoff int64

	order   *ordering
	task    *Task
	trimmed int // rows left by the last trim
}

// Top returns the task's collector.
func (s Sorted[R]) Top(t *Task) *Top[R] { return (*Top[R])(unsafe.Pointer(newTop(t, s.order))) }

func newTop(t *Task, o *ordering) *Top[AnyRow] {
	top := &Top[AnyRow]{Cutoff: math.MaxInt64, order: o, task: t}
	t.output = func() any {
		if len(o.keys) > 0 && int64(len(top.Rows))/2 > o.wanted {
			trimTop(top)
		}
		return chunkList{holding(o.empty, top.Rows)}
	}
	return top
}

// Flush drops rows that cannot be among the first. It reports whether later rows
// still could be.
func (top *Top[R]) Flush() bool { return flushTop((*Top[AnyRow])(unsafe.Pointer(top))) }

func flushTop(top *Top[AnyRow]) bool {
	top.task.Poll()
	n, o := len(top.Rows), top.order
	if len(o.keys) == 0 {
		return int64(n) < o.wanted
	}
	if int64(n)/2 >= o.wanted && n >= 2*top.trimmed+column.Window/4 {
		trimTop(top)
	}
	return o.wanted > 0
}

func trimTop(top *Top[AnyRow]) {
	o := top.order
	w := o.take()
	defer o.release(w)
	rows := holding(o.empty, top.Rows)
	kept := o.limited(w, []array{rows}, 0, o.wanted)
	rows.put(0, kept)
	if top.trimmed, top.Rows = kept.len(), top.Rows[:kept.len()]; top.trimmed > 0 {
		top.Cutoff = o.rank(strideOf(rows).at(top.trimmed - 1))
	}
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
	s.hashes = resize(s.hashes, n)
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
