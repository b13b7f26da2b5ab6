package column

import (
	"sync"

	"github.com/rddc/rddc/runtime/internal/kernel"
)

// Window is the most rows that a cursor shows at once: few enough that the columns
// of a loop stay in the first-level cache.
const Window = 1024

// A Cursor steps through the rows of some batches that pass its sieves, which are all
// given before the first call to Next. The fetches give the selected rows of a column
// as a plain slice, valid until the selection changes.
type Cursor struct {
	// Fail is called when a column cannot be loaded, and must not return.
	Fail   func(error)
	Counts Counts

	next   func() *Batch
	batch  *Batch
	unread int // the first row of the batch that the sieves have not seen

	selection
	sifter

	flags         [Window]bool
	keys, another [Window]int64
	scratch       kernel.Scratch
	buffers       []buffers // for each column
	memo          memo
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
	c.next, c.Counts = next, Counts{}
	c.buffers = append(c.buffers, make([]buffers, max(0, columns-len(c.buffers)))...)
	return c
}

// Close gives up the cursor and all that it has returned.
func (c *Cursor) Close() {
	c.next, c.Fail, c.batch, c.memo.batch = nil, nil, nil, nil
	c.reset()
	cursors.Put(c)
}

// Next selects the next rows that pass the sieves: at least one, at most Window, and
// all of one batch.
func (c *Cursor) Next() bool {
	for c.count = 0; c.count == 0; {
		if c.batch != nil && c.unread < c.batch.Rows {
			c.sift()
			continue
		}
		if c.batch, c.unread, c.memo.batch = c.next(), 0, nil; c.batch == nil {
			return false
		}
		if c.batch.Ahead > 0 {
			c.judgeAhead()
			continue
		}
		c.Counts.Add(Counts{Rows: int64(c.batch.Rows), Blocks: 1})
		c.judgeBatch()
	}
	return true
}

// advance selects all rows of the next window.
func (c *Cursor) advance() {
	c.selectAll(c.unread, min(c.unread+Window, c.batch.Rows))
	c.unread = c.end
}

// skipBatch drops the rows of the batch from the given one on.
func (c *Cursor) skipBatch(from int) {
	if c.Counts.RowsSkipped += int64(c.batch.Rows - from); from == 0 {
		c.Counts.BlocksSkipped++
	}
	c.unread, c.count = c.batch.Rows, 0
}

// vector returns a column, loaded.
func (c *Cursor) vector(column int) *Vector {
	v := &c.batch.Columns[column]
	if v.Pending {
		c.load(column)
	}
	return v
}

func (c *Cursor) load(column int) {
	if err := c.batch.load(column); err != nil {
		c.Fail(err)
	}
}

// Flags returns a slice with one element for each selected row, to fill for Keep.
func (c *Cursor) Flags() []bool { return c.flags[:c.count] }
