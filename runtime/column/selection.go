package column

import (
	"math/bits"

	"github.com/rddc/rddc/runtime/internal/kernel"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// A selection is at most Window of the rows from start to end of a batch. It has two
// forms, a mask for many rows and a list for few. With neither, all are selected.
type selection struct {
	start, end int
	count      int

	hasMask, hasList bool
	mask             [Window / 64]uint64 // only if the rows span one window
	list             [Window]uint16

	passed [Window / 64]uint64 // one bit for each selected row
}

func (s *selection) selectAll(start, end int) {
	s.start, s.end, s.count, s.hasMask, s.hasList = start, end, end-start, false, false
}

// Len returns the number of selected rows.
func (s *selection) Len() int { return s.count }

func (s *selection) all() bool { return s.count == s.end-s.start }

// masks reports whether the selection is a mask of at least one row in so many.
func (s *selection) masks(oneIn int) bool {
	return s.all() || s.hasMask && s.count*oneIn >= s.end-s.start
}

// ones returns the leading words of mask, with the first n bits set.
func ones(mask *[Window / 64]uint64, n int) []uint64 {
	words := mask[:(n+63)/64]
	for w := range words {
		words[w] = ^uint64(0)
	}
	if n%64 != 0 {
		words[n/64] = 1<<(n%64) - 1
	}
	return words
}

func countOnes(mask []uint64) (n int) {
	for _, word := range mask {
		n += bits.OnesCount64(word)
	}
	return n
}

// maskOfWindow returns the mask of a selection that has one or holds all rows.
func (s *selection) maskOfWindow() []uint64 {
	if !s.hasMask {
		s.hasMask = true
		return ones(&s.mask, s.count)
	}
	return s.mask[:(s.end-s.start+63)/64]
}

// rows returns the selected rows, counted from start.
func (s *selection) rows() []uint16 {
	if !s.hasList {
		kernel.Positions(s.list[:], s.maskOfWindow())
		s.hasList = true
	}
	return s.list[:s.count]
}

// A trial is a mask in which a test clears the bits of the rows that fail it.
type trial struct {
	mask  []uint64
	dense bool // it has a bit for each row of the window, and not each selected row
}

// begin starts a trial. It is dense if at least one row in so many is selected: then
// testing all rows costs less than picking out those.
func (s *selection) begin(oneIn int) trial {
	if s.masks(oneIn) {
		return trial{s.maskOfWindow(), true}
	}
	return trial{ones(&s.passed, s.count), false}
}

// beginSelected starts a trial of the rows as the fetches give them.
func (s *selection) beginSelected() trial { return s.begin(0) }

// tried returns the value that each bit of a trial stands for. It may use the buffer.
func tried[T kernel.Lane](s *selection, t trial, values []T, buffer *[Window]int64) []T {
	if values = values[s.start:s.end]; t.dense {
		return values
	}
	return kernel.Pick(mem.View[T](mem.Bytes(buffer[:])), values, s.rows())
}

// finish drops the rows that have failed a trial.
func (s *selection) finish(t trial) {
	if t.dense {
		s.count, s.hasList = countOnes(t.mask), false
	} else if n := kernel.Compact(s.rows(), t.mask); n < s.count {
		s.count, s.hasMask = n, false
	}
}

// Keep drops each selected row whose flag is false.
func (s *selection) Keep(flags []bool) {
	t := s.beginSelected()
	kernel.MaskRange(t.mask, mem.Bytes(flags[:s.count]), 1, 0)
	s.finish(t)
}
