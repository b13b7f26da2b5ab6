package column

import "errors"

var errUnknown = errors.New("the column is not known")

// Excludes reports whether the sieves drop every row that has some values, whatever its
// other columns hold. Each vector has one row, or is Pending if it is not known.
// It may be called only between batches.
func (c *Cursor) Excludes(known []Vector) bool {
	fail, counts := c.Fail, c.Counts
	defer func() { c.Fail, c.Counts, c.batch, c.memo.batch, c.count = fail, counts, nil, nil, 0 }()
	c.Fail = func(err error) { panic(err) }
	c.batch = &Batch{Rows: 1, Columns: known, Load: func(int) error { return errUnknown }}
	for _, s := range c.sieves {
		if c.drops(*s) {
			counts.Add(Counts{Blocks: 1, BlocksSkipped: 1})
			return true
		}
	}
	return false
}

// drops tries a copy of a sieve on the batch. One that needs an unknown column, or that
// fails, tells nothing: if its failure matters, it will happen again on real rows.
func (c *Cursor) drops(s sieve) (dropped bool) {
	defer func() { dropped = recover() == nil && dropped }()
	if v := s.judge(c.batch); v != some {
		return v == none
	}
	c.unread, c.memo.batch, s.planned = 0, nil, false
	c.advance()
	c.apply(&s)
	return c.count == 0
}
