package column

import "github.com/rddc/rddc/runtime/internal/kernel"

// MaxMemo is the most combinations of codes that are worth a memo for one batch.
const MaxMemo = 4096

// To remember anything pays if each value is in so many rows.
const minRepeats = 4

// A memo maps the codes of some columns to a number, for the rows of one batch.
type memo struct {
	batch   *Batch // nil if the entries are stale
	entries []uint32
	codes   [Window]int64
}

// noCodes is never written.
var noCodes [Window]int64

// Memo lets a loop do once for each distinct value of some columns what it would
// do for each row, such as finding a group. Selected rows with the same code have
// the same values, and entries[code] starts at zero and is the caller's to set.
// Where the encodings give no small codes, all are 0, and that entry must stay zero.
func (c *Cursor) Memo(columns ...int) (codes []int64, entries []uint32) {
	size := c.combinations(columns)
	m := &c.memo
	if m.batch == nil {
		m.batch, m.entries = c.batch, append(m.entries[:0], make([]uint32, 1+size)...)
	}
	if size == 0 {
		return noCodes[:c.count], m.entries
	}
	return c.combine(m.codes[:], columns), m.entries
}

// combinations returns how many the codes of some columns can make, or 0 if they are too many.
func (c *Cursor) combinations(columns []int) int {
	if v := c.vector(columns[0]); len(columns) == 1 && v.Encoding == Dictionary && MaxMemo <= v.Strings.Len() && v.Strings.Len() <= c.batch.Rows/minRepeats {
		return v.codeCount() // a string costs so much more than a number
	}
	size := 1
	for _, column := range columns {
		if size *= c.vector(column).codeCount(); size > MaxMemo {
			return 0
		}
	}
	return size
}

// combine fetches for each selected row the number of its combination, counted from 1.
func (c *Cursor) combine(out []int64, columns []int) []int64 {
	codes, size := c.digits(out, columns[0], 1), c.vector(columns[0]).codeCount()
	for _, column := range columns[1:] {
		kernel.AddMultiple(codes, c.digits(c.keys[:], column, 0), size)
		size *= c.vector(column).codeCount()
	}
	return codes
}

// Forget sets all entries of the memo back to zero.
func (c *Cursor) Forget() { clear(c.memo.entries) }

// digits fetches base plus a column's codes, with a code of its own for NULL.
func (c *Cursor) digits(out []int64, column int, base int64) []int64 {
	v := &c.batch.Columns[column]
	out = c.codes(out, v, base)
	if v.Nulls != nil {
		nullCode := base + int64(v.codeCount()-1)
		for i, null := range c.Nulls(column) {
			if null {
				out[i] = nullCode
			}
		}
	}
	return out
}

// codeCount returns how many digits v can give, or more than MaxMemo.
func (v *Vector) codeCount() int {
	n := MaxMemo + 1
	switch v.Encoding {
	case Dictionary:
		n = max(len(v.Ints), len(v.Floats), len(v.Wides), v.Strings.Len())
	case Offset:
		n = int(min(uint64(n), uint64(v.Max-v.Min)+1))
	}
	if v.Nulls != nil {
		n++
	}
	return n
}
