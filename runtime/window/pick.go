package window

import (
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A Picker finds the row whose value a function such as lag gives, or else -1. The
// zero Picker counts all rows.
type Picker struct {
	counted []int32 // the rows that count
	before  []int32 // for each place, how many of those come before it
}

// Only returns the picker that passes over all but some rows, as IGNORE NULLS does.
func (c *Cursor) Only(counts func(row int) bool) *Picker {
	return memo(c, func() *Picker {
		n := c.sheet.Len()
		p := &Picker{counted: mem.MakeIn[int32](c.sheet.memory, n)[:0], before: mem.MakeIn[int32](c.sheet.memory, n+1)}
		for row := range n {
			if counts(row) {
				p.counted = append(p.counted, int32(row))
			}
			p.before[row+1] = int32(len(p.counted))
		}
		return p
	})()
}

// number and row convert between places and numbers of the rows that count.
func (p *Picker) number(place int) int {
	if p.before == nil {
		return place
	}
	return int(p.before[place])
}

func (p *Picker) row(number int) int {
	if p.before == nil {
		return number
	}
	return int(p.counted[number])
}

// Lead returns the row that is n on from the current one in its partition.
func (p *Picker) Lead(c *Cursor, n int64) int {
	switch {
	case n > 0:
		return p.Nth(n, Span{c.Row + 1, c.End})
	case n == 0:
		return c.Row
	}
	if number := int64(p.number(c.Row)) + n; number >= int64(p.number(c.Start)) {
		return p.row(int(number))
	}
	return -1
}

// Lag returns the row that is n back.
func (p *Picker) Lag(c *Cursor, n int64) int { return p.Lead(c, -max(n, -math.MaxInt64)) }

// Nth returns the n-th row of a frame, from 1.
func (p *Picker) Nth(n int64, frame ...Span) int {
	for _, s := range frame {
		first := p.number(s.From)
		rows := int64(p.number(s.To) - first)
		if n < 1 {
			break
		}
		if n <= rows {
			return p.row(first + int(n) - 1)
		}
		n -= rows
	}
	return -1
}

// Last returns the last row of a frame.
func (p *Picker) Last(frame ...Span) int {
	for _, s := range slices.Backward(frame) {
		if end := p.number(s.To); end > p.number(s.From) {
			return p.row(end - 1)
		}
	}
	return -1
}
