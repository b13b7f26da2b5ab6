package window

import (
	"math"
	"sort"

	"github.com/rddc/rddc/runtime/fn"
)

// A Span is the rows from one place to before another: a frame, or a piece of one.
type Span struct{ From, To int }

// Between returns the span of two edges of a frame, which is empty if they have crossed.
func Between(from, to int) Span { return Span{from, max(from, to)} }

// Offset checks the distance of a ROWS or GROUPS frame's edge, and makes it safe to add.
func Offset(n int64, null bool) int {
	if null || n < 0 {
		BadOffset()
	}
	return int(min(n, math.MaxInt32))
}

// BadOffset fails for the offset of a frame.
func BadOffset() { fn.Fail("the offset of a window's frame must not be negative or NULL") }

// RowAt returns the place that is some rows on, or else the nearer edge of the partition.
func (c *Cursor) RowAt(rows int) int { return min(max(c.Row+rows, c.Start), c.End) }

// GroupAt is RowAt for the start of a group of peers.
func (c *Cursor) GroupAt(groups int) int {
	s := c.sheet
	return int(s.groups[min(max(c.group+groups, int(s.partitions[c.partition])), int(s.partitions[c.partition+1]))])
}

// Seek returns the first place in the partition of a row that is not before some value.
// It gallops from a guess, since the edge of a RANGE frame seldom moves far.
func (c *Cursor) Seek(guess int, before func(row int) bool) int {
	lo, hi := c.Start, c.End
	if guess = min(max(guess, lo), hi); guess < hi && before(guess) {
		lo = guess + 1
		for step := 1; lo+step <= hi; step *= 2 {
			if !before(lo + step - 1) {
				hi = lo + step - 1
				break
			}
			lo += step
		}
	} else {
		hi = guess
		for step := 1; hi-step >= lo; step *= 2 {
			if before(hi - step) {
				lo = hi - step + 1
				break
			}
			hi -= step
		}
	}
	return lo + sort.Search(hi-lo, func(i int) bool { return !before(lo + i) })
}

// Pieces are what EXCLUDE leaves of a frame: the rows before those that it names, perhaps
// the current row, and the rows after.
type Pieces [3]Span

// ExcludeRow takes the current row out of a frame.
func (c *Cursor) ExcludeRow(frame Span) Pieces { return frame.without(c.Row, c.Row+1) }

// ExcludeGroup takes the current row and its peers out of a frame.
func (c *Cursor) ExcludeGroup(frame Span) Pieces { return frame.without(c.PeersStart, c.PeersEnd) }

// ExcludeTies takes the peers of the current row out of a frame.
func (c *Cursor) ExcludeTies(frame Span) Pieces {
	pieces := c.ExcludeGroup(frame)
	pieces[1] = Between(max(frame.From, c.Row), min(frame.To, c.Row+1))
	return pieces
}

func (s Span) without(from, to int) Pieces {
	return Pieces{0: Between(s.From, min(s.To, from)), 2: Between(max(s.From, to), s.To)}
}
