// Package window computes window functions over rows that are already sorted. It knows
// rows only by their places: the generated stage reads them, and folds them into states.
package window

import (
	"sort"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// A Sheet says where the partitions of some sorted rows lie, and within those the groups
// of peers, which tie in the order. Several tasks may each take a slice of it.
type Sheet struct {
	// Built, unless nil, is called whenever all that has been made in its memory is complete.
	Built func() `travel:"-"`

	groups     []int32 // the first row of each, and then the number of rows
	partitions []int32 // the first group of each, and then the number of groups

	memory *mem.Arena // for what grows with the rows

	mu    sync.Mutex
	memos []func() any

	building sync.Mutex
}

// Lay fills the sheet, given in how many leading columns each row equals the one before:
// at least partition of them within a partition, and peers of them within a group.
func (s *Sheet) Lay(memory *mem.Arena, ties []uint16, partition, peers int) {
	room := len(ties) + 1
	if room > cap(s.groups) {
		size := max(room, 2*cap(s.groups))
		s.groups, s.partitions = mem.MakeIn[int32](memory, size), mem.MakeIn[int32](memory, size)
	}
	groups, partitions := s.groups[:room], s.partitions[:room]
	g, p := min(1, len(ties)), min(1, len(ties))
	groups[0], partitions[0] = 0, 0
	for row := 1; row < len(ties); row++ {
		groups[g], partitions[p] = int32(row), int32(g)
		g += int(uint(int(ties[row])-peers) >> 63)
		p += int(uint(int(ties[row])-partition) >> 63)
	}
	groups[g], partitions[p] = int32(len(ties)), int32(g)
	s.groups, s.partitions, s.memory, s.memos = groups[:g+1], partitions[:p+1], memory, nil
}

// Len returns the number of rows.
func (s *Sheet) Len() int { return int(s.groups[len(s.groups)-1]) }

// A Cursor goes through a slice of a sheet. Its fields are places of rows; an end is
// the place after the last.
type Cursor struct {
	Row                  int
	Start, End           int // of the row's partition
	PeersStart, PeersEnd int

	sheet            *Sheet
	group, partition int
	last, batchLast  int
	sliced           bool // other cursors share the sheet
	memos            int
}

// Slice returns a cursor that stands before the rows from start to end.
func (s *Sheet) Slice(start, end int) *Cursor {
	c := &Cursor{sheet: s, Row: start - 1, last: end - 1, sliced: end-start < s.Len()}
	if start < end {
		c.group = sort.Search(len(s.groups), func(g int) bool { return int(s.groups[g]) > start }) - 1
		c.partition = sort.Search(len(s.partitions), func(p int) bool { return int(s.partitions[p]) > c.group }) - 1
		c.PeersStart, c.PeersEnd = int(s.groups[c.group]), int(s.groups[c.group+1])
		c.enterPartition()
	}
	return c
}

// memo returns a function that gives what build does, which runs once for all cursors
// of the sheet. They must all ask for the same things in the same order.
func memo[T any](c *Cursor, build func() T) func() T {
	s := c.sheet
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.memos == len(s.memos) {
		s.memos = append(s.memos, sync.OnceValue(func() any {
			if s.Built != nil {
				s.building.Lock()
				defer s.building.Unlock()
				defer s.Built()
			}
			return build()
		}))
	}
	once := s.memos[c.memos]
	c.memos++
	return func() T { return once().(T) }
}

// NextBatch lets Next go on for some more rows, and reports whether any are left.
func (c *Cursor) NextBatch() bool {
	c.batchLast = min(c.Row+column.Window, c.last)
	return c.Row < c.last
}

// Next moves to the next row of the batch.
func (c *Cursor) Next() bool {
	if c.Row == c.batchLast {
		return false
	}
	if c.Row++; c.Row == c.PeersEnd {
		c.group++
		if c.PeersStart, c.PeersEnd = c.Row, int(c.sheet.groups[c.group+1]); c.Row == c.End {
			c.partition++
			c.enterPartition()
		}
	}
	return true
}

func (c *Cursor) enterPartition() {
	s := c.sheet
	c.Start, c.End = int(s.groups[s.partitions[c.partition]]), int(s.groups[s.partitions[c.partition+1]])
}

// RowNumber is SQL's row_number.
func (c *Cursor) RowNumber() int64 { return int64(c.Row - c.Start + 1) }

// Rank is SQL's rank.
func (c *Cursor) Rank() int64 { return int64(c.PeersStart - c.Start + 1) }

// DenseRank is SQL's dense_rank.
func (c *Cursor) DenseRank() int64 { return int64(c.group - int(c.sheet.partitions[c.partition]) + 1) }

// PercentRank is SQL's percent_rank.
func (c *Cursor) PercentRank() float64 {
	return float64(c.PeersStart-c.Start) / float64(max(c.End-c.Start-1, 1))
}

// CumeDist is SQL's cume_dist.
func (c *Cursor) CumeDist() float64 { return float64(c.PeersEnd-c.Start) / float64(c.End-c.Start) }

// Ntile is SQL's ntile. The first tiles take the rows that are left over.
func (c *Cursor) Ntile(tiles int64) int64 {
	if tiles < 1 {
		fn.Fail("the argument of ntile must be greater than zero")
	}
	rows, row := uint32(c.End-c.Start), uint32(c.Row-c.Start)
	n := uint32(min(tiles, int64(rows)))
	size, larger := rows/n, rows%n
	if row < larger*(size+1) {
		return int64(row/(size+1)) + 1
	}
	return int64((row-larger)/size) + 1
}
