package column

import (
	"cmp"
	"slices"
)

// A verdict says how many of a batch's rows can pass a test.
type verdict uint8

const (
	some verdict = iota // or it is not known
	none
	every
)

func verdictOf(anyPasses, anyFails bool) verdict {
	switch {
	case !anyPasses:
		return none
	case !anyFails:
		return every
	}
	return some
}

// A test is the predicate of a sieve. What it makes of a NULL does not matter, unless
// it is about them: a sieve of their own drops those.
type test interface {
	// judge looks at a batch's summaries, and loads nothing.
	judge(*Batch) verdict
	// plan chooses how to test the rows of the cursor's batch, given their encodings.
	plan(*Cursor) plan
}

// A plan is how a sieve treats one batch.
type plan struct {
	verdict verdict
	narrow  func()  // if the verdict is some
	cost    float64 // roughly, in cycles for each row
}

// A sieve is a test, and how it has fared in this scan.
type sieve struct {
	test
	current plan
	planned bool // for this batch

	last     bool // it may see only rows that all sieves given before it have passed
	optional bool // it need not drop any row
	resting  int  // the windows that an optional sieve will let by

	seen, passed int
}

// A sifter holds a cursor's sieves. It orders them by counts and never by time, so a
// partition is always scanned in the same way.
type sifter struct {
	sieves  []*sieve
	active  []*sieve // those that this batch's summaries have not settled, in their order
	notNull []int    // the columns that have a sieve for NULLs

	windows, reviewAt int
	held              []uint16
}

const (
	fewRows        = Window / 16 // further sieves are quicker if they wait for more than these
	manyRows       = Window / 4  // enough to fetch
	reviewWindows  = 32          // between changes of order
	restingWindows = 32
	rowCost        = 24 // what a row that an optional sieve could have dropped costs later on
)

func (c *Cursor) add(s sieve) {
	if c.Counts.Blocks > 0 {
		panic("column: a sieve must be given before the first call to Next")
	}
	n := len(c.sieves)
	if c.sieves = slices.Grow(c.sieves, 1)[:n+1]; c.sieves[n] == nil {
		c.sieves[n] = new(sieve)
	}
	s.current.cost = 1
	*c.sieves[n] = s
}

// reset forgets all sieves, and keeps their memory for the next scan.
func (f *sifter) reset() {
	for _, s := range f.sieves {
		*s = sieve{}
	}
	*f = sifter{sieves: f.sieves[:0], active: f.active[:0], notNull: f.notNull[:0], held: f.held}
}

// judgeBatch skips a new batch, or finds the sieves that must look at its rows.
func (c *Cursor) judgeBatch() {
	c.active = c.active[:0]
	for _, s := range c.sieves {
		switch s.judge(c.batch) {
		case none:
			c.skipBatch(0)
			return
		case some:
			c.active, s.planned = append(c.active, s), false
		}
	}
	c.reorder()
}

// judgeAhead has the reader pass over the rows that a batch announces, if none can pass.
func (c *Cursor) judgeAhead() {
	if b := c.batch; slices.ContainsFunc(c.sieves, func(s *sieve) bool { return s.judge(b) == none }) {
		c.Counts.Add(Counts{Rows: b.Ahead, RowsSkipped: b.Ahead, Blocks: 1, BlocksSkipped: 1})
		b.Ahead = 0
	}
}

// reorder puts first the sieves that cost least for each row that they drop.
func (c *Cursor) reorder() {
	price := func(s *sieve) float64 { return s.current.cost * float64(s.seen+2) / float64(s.seen-s.passed+1) }
	slices.SortStableFunc(c.active, func(a, b *sieve) int {
		if a.last || b.last {
			return cmp.Compare(slices.Index(c.sieves, a), slices.Index(c.sieves, b))
		}
		return cmp.Compare(price(a), price(b))
	})
	c.reviewAt = c.windows + min(c.windows+1, reviewWindows)
}

// sift selects the rows that pass the sieves in the next window, or windows.
func (c *Cursor) sift() {
	if c.windows >= c.reviewAt {
		c.reorder()
	}
	c.advance()
	done := 0
	for ; done < len(c.active) && c.count > fewRows; done++ {
		c.apply(c.active[done])
	}
	if 0 < c.count && c.count <= manyRows && c.unread < c.batch.Rows {
		c.collect(c.active[:done])
	}
	c.apply(c.active[done:]...)
	c.windows++
}

// collect adds to a small selection the rows of further windows that pass the sieves.
// All later work is then done for many rows at once, and its cache misses overlap.
func (c *Cursor) collect(sieves []*sieve) {
	held := slices.Grow(c.held[:0], Window)
	for len(held)+c.count <= Window {
		rows, start := c.rows(), uint16(c.start)
		added := held[len(held):][:len(rows)]
		for i, row := range rows {
			added[i] = start + row
		}
		if held, c.start = held[:len(held)+len(rows)], c.end; len(held)+2*c.count > Window || c.end == c.batch.Rows {
			break
		}
		c.advance()
		c.apply(sieves...)
		c.windows++
	}
	c.held, c.unread = held, c.start // a window that did not fit is sifted again
	c.start, c.end, c.count, c.hasMask, c.hasList = 0, c.unread, copy(c.list[:], held), false, true
}

func (c *Cursor) apply(sieves ...*sieve) {
	for _, s := range sieves {
		if c.count == 0 {
			return
		}
		if !s.planned {
			s.current, s.planned = s.plan(c), true
		}
		switch before := c.count; {
		case s.current.verdict == none:
			c.skipBatch(c.start)
		case s.current.verdict == every:
		case s.resting > 0:
			s.resting--
		default:
			s.current.narrow()
			s.record(before, c.count)
		}
	}
}

func (s *sieve) record(seen, passed int) {
	if s.seen, s.passed = s.seen+seen, s.passed+passed; s.seen > 4*reviewWindows*Window {
		s.seen, s.passed = s.seen/2, s.passed/2 // the data may change
	}
	if s.optional && seen >= Window/8 && float64(rowCost*(seen-passed)) < s.current.cost*float64(seen) {
		s.resting = restingWindows
	}
}

// A codeTest is generated code, which fetches what it needs and calls Keep.
type codeTest func()

func (codeTest) judge(*Batch) verdict { return some }
func (t codeTest) plan(*Cursor) plan  { return plan{narrow: t, cost: 4} }

// Where adds a sieve that fetches what it needs and calls Keep. It must not fail. It may
// be shown a row twice, and one that another sieve will drop, even for being NULL.
func (c *Cursor) Where(narrow func()) { c.add(sieve{test: codeTest(narrow)}) }

// Then is Where for a test that can fail. It sees only the rows that all sieves given
// before it have passed, and only more of its kind may be given after it.
func (c *Cursor) Then(narrow func()) { c.add(sieve{test: codeTest(narrow), last: true}) }
