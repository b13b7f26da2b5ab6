package exec

import (
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// This file keeps to the memory limit the work that is cut by counts of rows, where those are wide.

// referred estimates the bytes that rows refer to, from the last few. They may be another
// exchange's strings, which the task has not copied and yet keeps in memory.
func referred(rows array) int {
	if rows.len() == 0 {
		return 0
	}
	return referredBy(rows.memory())
}

func referredBy(rows wire.Rows) int {
	if rows.Len == 0 || rows.Shape.Plain() {
		return 0
	}
	last := rows.Cut(max(0, rows.Len-8), rows.Len)
	return (wire.Size(last)/last.Len - int(rows.Shape.Size)) * rows.Len
}

// weighsMuch reports whether the rows that a task holds should go to the memory limit now.
func (t *Task) weighsMuch(rows array) bool { return t.heavy() || referred(rows) > uncountedBytes }

// A scale says how many of some rows one task can sort.
type scale struct {
	space   *spill.Space
	each    int // bytes for a row
	lotRows int
}

func (o *ordering) scaleOf(space *spill.Space, chunks []array) scale {
	s := scale{space, needs(chunks, o.empty.rowSize()+40+8*len(o.keys)) / max(1, countRows(chunks)), lotRows}
	for s.lotRows > samplesPerRange && s.lotRows*s.each > 2*uncountedBytes && !space.Fits(2*s.lotRows*s.each) {
		s.lotRows /= 2
	}
	return s
}

// scaleOfPiles is scaleOf for partitions that are lists of piles.
func (o *ordering) scaleOfPiles(space *spill.Space, partitions []any) scale {
	var all []array
	for _, pile := range allPiles(partitions) {
		all = append(all, pile.rows)
	}
	return o.scaleOf(space, all)
}

// fits is also true of a lot that is too small to cut.
func (s scale) fits(l lot) bool { return int(l.rows) < 2*s.lotRows || s.space.Fits(int(l.rows)*s.each) }

// ranges returns into how many n rows are cut. Their sample must fit too.
func (s scale) ranges(n int) int {
	if s.lotRows < lotRows {
		return min(n/s.lotRows, buckets, 4*s.lotRows/samplesPerRange)
	}
	return min(n/s.lotRows, buckets)
}
