package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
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

	// load returns the rows in memory. See [kept].
	load() array
	// read returns some rows of a block, in this array if they need one and it has room.
	read(b *spill.Block, start, end int) array
}

type arrayOf[R any] []R

func (a arrayOf[R]) len() int                 { return len(a) }
func (a arrayOf[R]) room() int                { return cap(a) }
func (a arrayOf[R]) bytes() int               { return wire.Size(a.memory()) }
func (a arrayOf[R]) load() array              { return a }
func (a arrayOf[R]) rowSize() int             { return int(unsafe.Sizeof(a[0])) }
func (a arrayOf[R]) memory() wire.Rows        { return wire.RowsOf(a) }
func (a arrayOf[R]) cut(start, end int) array { return a[start:end:end] }
func (a arrayOf[R]) clear()                   { clear(a) }
func (a arrayOf[R]) make(n int) array         { return a.makeIn(nil, n) }
func (a arrayOf[R]) put(at int, rows array)   { copy(a[at:], rows.load().(arrayOf[R])) }

func (arrayOf[R]) makeIn(memory *mem.Arena, n int) array { return arrayOf[R](mem.MakeIn[R](memory, n)) }

func (a arrayOf[R]) move(moves []hash.Move, rows array) {
	from := rows.load().(arrayOf[R])
	for _, m := range moves {
		a[m.To] = from[m.From]
	}
}

func (a arrayOf[R]) read(b *spill.Block, start, end int) array {
	return arrayOf[R](spill.Read(b, start, end, a))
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
