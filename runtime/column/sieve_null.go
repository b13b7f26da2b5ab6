package column

import (
	"slices"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// NotNull adds a sieve that drops the rows in which a column is NULL.
func (c *Cursor) NotNull(column int) {
	if !slices.Contains(c.notNull, column) {
		c.notNull = append(c.notNull, column)
		c.add(sieve{test: notNullTest(column)})
	}
}

// IsNull adds a sieve that keeps the rows in which a column is NULL.
func (c *Cursor) IsNull(column int) { c.add(sieve{test: nullTest{column, true}}) }

// A notNullTest is the nullTest that most sieves bring with them. As a small number it takes no memory.
type notNullTest int

func (t notNullTest) judge(b *Batch) verdict { return nullTest{int(t), false}.judge(b) }
func (t notNullTest) plan(c *Cursor) plan    { return nullTest{int(t), false}.plan(c) }

type nullTest struct {
	column int
	null   bool
}

func (t nullTest) judge(b *Batch) verdict {
	switch v := &b.Columns[t.column]; {
	case v.AllNull:
		return verdictOf(t.null, !t.null)
	case v.Pending && v.NoNulls, !v.Pending && v.Nulls == nil:
		return verdictOf(!t.null, t.null)
	}
	return some
}

func (t nullTest) plan(c *Cursor) plan {
	nulls := c.vector(t.column).Nulls
	if verdict := t.judge(c.batch); verdict != some {
		return plan{verdict: verdict}
	}
	return rangesPlan(c, mem.Bytes(nulls), ranges[int64]{!t.null, []int64{1}}, 0, 0)
}
