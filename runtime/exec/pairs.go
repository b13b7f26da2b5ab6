package exec

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// A Pair names a row of each side of a join.
type Pair struct{ Left, Right uint32 }

// Pairs steps through the result of a meeting, whichever way it was planned.
type Pairs[L, R any] struct {
	Left  []L
	Right []R
	Pairs []Pair

	task    *Task
	matcher *matcher
}

// ReadPairs returns the input of a stage whose source is Meet.
func ReadPairs[L, R any](t *Task) *Pairs[L, R] {
	return &Pairs[L, R]{task: t, matcher: t.input.(*matcher)}
}

// Next moves to the next batch of pairs.
func (p *Pairs[L, R]) Next() bool {
	m := p.matcher
	if p.task.Poll(); !m.next() {
		return false
	}
	p.Left, p.Right, p.Pairs = rowsOf[L](m.rows[left]), rowsOf[R](m.rows[right]), m.pairs
	return true
}

// A matcher looks up the rows of one side in the index of the other, a window at a time.
type matcher struct {
	*meeting
	indexed int
	table   *JoinTable
	chunks  []array // still to look up

	unpacked spare
	rows     [2]array // the table's, and the window
	heads    []uint32 // for each row of the window, the next row of the table to try
	row      int
	matched  bool // the row has had a match
	pairs    []Pair

	keys []int64 // of the window
}

func (m *matcher) next() bool {
	for m.row == len(m.heads) {
		if len(m.chunks) == 0 {
			return false
		}
		m.lookUp()
	}
	m.pairs = m.pairs[:0]
	for ; m.row < len(m.heads) && m.match(); m.row++ {
		if m.kind != Inner && m.matched == (m.kind == Semi) {
			m.pairs = append(m.pairs, Pair{Left: uint32(m.row)})
		}
		m.matched = false
	}
	return true
}

func (m *matcher) lookUp() {
	window := m.chunks[0]
	if !isPacked(window) {
		window = window.load()
	}
	if n := window.len(); n > column.Window {
		window, m.chunks[0] = window.cut(0, column.Window), window.cut(column.Window, n)
	} else {
		m.chunks = m.chunks[1:]
	}
	window = m.unpacked.load(window)
	keys, heads := mem.Sized(m.keys, window.len()), mem.Sized(m.heads, window.len())
	m.keys, m.pairs = keys, mem.Sized(m.pairs, window.len())
	nulls := m.sides[1-m.indexed].keys(window, keys)
	if m.row = 0; m.kind >= Semi {
		m.heads = m.table.HeadOfEach(keys, heads)
	} else {
		m.heads = m.table.FirstOfEach(keys, heads)
	}
	for _, row := range nulls {
		m.heads[row] = 0
	}
	m.rows[m.indexed], m.rows[1-m.indexed] = m.table.rows, window
}

// match adds the pairs of one row, and reports whether the batch had room for all.
func (m *matcher) match() bool {
	for at := m.heads[m.row]; at != 0; at = m.table.Next(at) {
		if len(m.pairs) >= column.Window {
			m.heads[m.row] = at
			return false
		}
		pair := Pair{uint32(m.row), at}
		if m.indexed == left {
			pair = Pair{at, uint32(m.row)}
		}
		if m.matches != nil && !m.matches(m.rows[left], m.rows[right], pair) {
			continue
		}
		if m.matched = true; m.kind >= Semi {
			break
		}
		m.pairs = append(m.pairs, pair)
	}
	return true
}
