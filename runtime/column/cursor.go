package column

import (
	"math/bits"
	"sync"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// Window is the most rows that a cursor shows at once: few enough that the columns
// of a loop stay in the first-level cache.
const Window = 1024

// A Cursor steps through batches a window at a time. In each, sieves first narrow
// a selection of rows, on encoded values where they can. The fetches then give the
// selected rows of a column as a plain slice, valid until the selection changes.
//
// A batch that can Load starts with a window of no rows, so that every sieve sees
// its summaries, and may skip it, before any of them loads a column.
type Cursor struct {
	// Fail is called when a column cannot be loaded, and must not return.
	Fail   func(error)
	Counts Counts

	next       func() *Batch
	batch      *Batch
	start, end int // the window, in the batch

	// The selection has two forms. Vector sieves work on the mask and the others on
	// the list. With neither, all rows are selected.
	count            int
	hasMask, hasList bool
	mask             [Window / 64]uint64
	list             [Window]uint16

	flags   [Window]bool
	keys    [Window]int64
	buffers []buffers // for each column
	sets    []setRecord
	memo    memo
}

// Counts say how much a cursor was given, and how much of that its sieves dropped
// without a look at the rows.
type Counts struct {
	Rows          int64 `json:"rows"`
	RowsSkipped   int64 `json:"rows_skipped"`
	Blocks        int64 `json:"blocks"`
	BlocksSkipped int64 `json:"blocks_skipped"`
}

// Add adds the other counts to c.
func (c *Counts) Add(other Counts) {
	c.Rows += other.Rows
	c.RowsSkipped += other.RowsSkipped
	c.Blocks += other.Blocks
	c.BlocksSkipped += other.BlocksSkipped
}

var cursors = sync.Pool{New: func() any { return new(Cursor) }}

// NewCursor returns a cursor over the batches that next gives, until it gives nil.
func NewCursor(columns int, next func() *Batch) *Cursor {
	c := cursors.Get().(*Cursor)
	c.next, c.sets, c.Counts = next, c.sets[:0], Counts{}
	c.buffers = append(c.buffers, make([]buffers, max(0, columns-len(c.buffers)))...)
	return c
}

// Close gives up the cursor and all that it has returned.
func (c *Cursor) Close() {
	c.next, c.Fail, c.batch, c.memo.batch = nil, nil, nil, nil
	clear(c.sets)
	cursors.Put(c)
}

// Next moves to the next window, with all its rows selected.
func (c *Cursor) Next() bool {
	for c.batch == nil || c.end == c.batch.Rows {
		if c.batch, c.end, c.memo.batch = c.next(), 0, nil; c.batch == nil {
			return false
		}
		c.Counts.Add(Counts{Rows: int64(c.batch.Rows), Blocks: 1})
		if c.batch.Load != nil {
			c.start, c.count, c.hasMask, c.hasList = 0, 0, false, false
			return true
		}
	}
	c.start, c.end = c.end, min(c.end+Window, c.batch.Rows)
	c.count, c.hasMask, c.hasList = c.end-c.start, false, false
	return true
}

// Len returns the number of selected rows.
func (c *Cursor) Len() int { return c.count }

func (c *Cursor) all() bool { return c.count == c.end-c.start }

// skipBatch drops the rest of the batch.
func (c *Cursor) skipBatch() {
	if c.start == 0 {
		c.Counts.Add(Counts{RowsSkipped: int64(c.batch.Rows), BlocksSkipped: 1})
	}
	c.start, c.end = c.batch.Rows, c.batch.Rows
	c.count, c.hasMask, c.hasList = 0, false, false
}

// vector returns a column, which is loaded unless no row is selected.
func (c *Cursor) vector(column int) *Vector {
	v := &c.batch.Columns[column]
	if v.Pending && c.count > 0 {
		c.load(column)
	}
	return v
}

func (c *Cursor) load(column int) {
	if err := c.batch.load(column); err != nil {
		c.Fail(err)
	}
}

// canMask reports whether the selection can still be narrowed as a mask.
func (c *Cursor) canMask() bool { return c.hasMask || c.all() }

// narrowMask lets f clear bits of the mask.
func (c *Cursor) narrowMask(f func(mask []uint64)) {
	mask := c.maskOfWindow()
	f(mask)
	c.count, c.hasList = 0, false
	for _, word := range mask {
		c.count += bits.OnesCount64(word)
	}
}

func (c *Cursor) maskOfWindow() []uint64 {
	n := c.end - c.start
	mask := c.mask[:(n+63)/64]
	if !c.hasMask {
		for w := range mask {
			mask[w] = ^uint64(0) >> max(0, (w+1)*64-n)
		}
		c.hasMask = true
	}
	return mask
}

// rows returns the selected rows, by their place in the window.
func (c *Cursor) rows() []uint16 {
	if !c.hasList {
		kernel.Positions(c.list[:], c.maskOfWindow())
		c.hasList = true
	}
	return c.list[:c.count]
}

// Flags returns a slice with one element for each selected row, to fill for Keep.
func (c *Cursor) Flags() []bool { return c.flags[:c.count] }

// Keep drops each selected row whose flag is false.
func (c *Cursor) Keep(flags []bool) {
	if n := kernel.Compact(c.rows(), flags); n < c.count {
		c.count, c.hasMask = n, false
	}
}
