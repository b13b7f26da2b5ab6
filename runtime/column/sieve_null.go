package column

import (
	"slices"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// NotNull adds a sieve that drops the rows in which a column is NULL.
func (c *Cursor) NotNull(column int) {
	if !slices.Contains(c.notNull, column) {
		c.notNull = append(c.notNull, column)
		c.add(sieve{test: nullTest{column, false}})
	}
}

// IsNull adds a sieve that keeps the rows in which a column is NULL.
func (c *Cursor) IsNull(column int) { c.add(sieve{test: nullTest{column, true}}) }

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
