package exec

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// An array is a slice of rows of some generated type. Exchanges handle rows through
// it, a batch at a time, so that Go compiles them once and not for every type.
type array interface {
	len() int
	room() int
	rowSize() int
	bytes() int // with what the rows refer to
	memory() wire.Rows
	cut(start, end int) array
	clear()

	// make returns a new array of n zero rows of the same type.
	make(n int) array
	makeIn(memory *mem.Arena, n int) array
	// put copies rows to the given place.
	put(at int, rows array)
	// move copies rows one by one, in order.
	move(moves []hash.Move, rows array)

	// load returns the rows in memory. See [kept] and [packed].
	load() array
}

// A flat array is one in memory.
type flat struct {
	rows     wire.Rows
	capacity int   `travel:"unhashed"`
	mover    mover // all that is compiled for its type
}

func (a *flat) like(rows wire.Rows) array { return &flat{rows, rows.Len, a.mover} }

func (a *flat) len() int          { return a.rows.Len }
func (a *flat) room() int         { return a.capacity }
func (a *flat) rowSize() int      { return int(a.rows.Shape.Size) }
func (a *flat) bytes() int        { return wire.Size(a.rows) }
func (a *flat) memory() wire.Rows { return a.rows }
func (a *flat) load() array       { return a }
func (a *flat) clear()            { a.rows.Clear() }
func (a *flat) make(n int) array  { return a.makeIn(nil, n) }

func (a *flat) cut(start, end int) array {
	if start == 0 && end == a.rows.Len {
		return a
	}
	return a.like(a.rows.Cut(start, end))
}

func (a *flat) makeIn(memory *mem.Arena, n int) array { return a.like(a.rows.Make(memory, n)) }

func (a *flat) move(moves []hash.Move, rows array) { a.mover(a.rows, rows.load().memory(), moves) }

func (a *flat) put(at int, rows array) {
	to := a.rows.Cut(at, at+rows.len())
	if k, ok := rows.(kept); ok && k.block.Filed() {
		k.block.Rows(k.start, k.end, to)
	} else if p, ok := rows.(packed); ok {
		p.unpack(to)
	} else {
		to.Shape.Copy(to.At, rows.load().memory().At, to.Len)
	}
}

func clone(rows array) array { return cloneIn(nil, rows) }

func cloneIn(memory *mem.Arena, rows array) array {
	copied := rows.makeIn(memory, rows.len())
	copied.put(0, rows)
	return copied
}

func countRows(chunks []array) (n int) {
	for _, chunk := range chunks {
		n += chunk.len()
	}
	return n
}

// eachWindow calls f for each window of the rows, with the place of its first.
func eachWindow(rows array, f func(start int, window array)) {
	rows = rows.load()
	n := rows.len()
	if 0 < n && n <= column.Window {
		f(0, rows)
		return
	}
	for start := 0; start < n; start += column.Window {
		f(start, rows.cut(start, min(n, start+column.Window)))
	}
}
