package exec

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A packed array is, like a [kept] one, only to be counted, cut and copied from.
type packed struct {
	array // an empty one of the type
	*packing
	words      array // kept, of uint64
	start, end int
}

// keep takes over packed rows of a type, as the function of that name does others.
func (p *packing) keep(space *spill.Space, like array, words []uint64, starts []uint32) array {
	sections := make([]uint32, len(starts))
	for i, start := range starts {
		sections[i] = start * uint32(p.width)
	}
	return packed{like.make(0), p, keep(space, arrayOf(words), sections), 0, len(words) / p.width}
}

func (p packed) len() int   { return p.end - p.start }
func (p packed) bytes() int { return p.len() * p.rowSize() }
func (p packed) cut(start, end int) array {
	return packed{p.array, p.packing, p.words, p.start + start, p.start + end}
}
func (p packed) load() array             { return clone(p) }
func (p packed) clear()                  { panic(unloaded) }
func (p packed) memory() wire.Rows       { panic(unloaded) }
func (p packed) put(int, array)          { panic(unloaded) }
func (p packed) move([]hash.Move, array) { panic(unloaded) }

// unpack fills as many rows.
func (p packed) unpack(to wire.Rows) {
	to.Clear() // which tells the collector of the pointers that were there
	rows, size := mem.View[uint64](to.Bytes()), p.rowSize()/wordSize
	all := rowsOf[uint64](p.words.cut(p.start*p.width, p.end*p.width).load())
	if p.verbatim {
		copy(rows, all)
		return
	}
	for done := 0; done < to.Len; done += surveyedRows {
		words := all[done*p.width : min(done+surveyedRows, to.Len)*p.width]
		for _, f := range p.fields {
			restore(rows[done*size+f.word:], size, words[f.slot:], p.width, f.base&^f.mask, f.mask, -f.turn)
		}
	}
}

// A spare is where one reader has packed rows unpacked, until it loads the next.
type spare struct{ rows array }

// load returns one chunk, or several packed ones together, in memory.
func (s *spare) load(chunks ...array) array {
	if !isPacked(chunks[0]) {
		return chunks[0].load()
	}
	if n := countRows(chunks); s.rows == nil || s.rows.len() < n {
		s.rows = chunks[0].make(max(n+n/4, column.Window))
	}
	at := 0
	for _, chunk := range chunks {
		s.rows.put(at, chunk)
		at += chunk.len()
	}
	return s.rows.cut(0, at)
}

// eachWindow calls f for each window of the chunks' rows. Small packed chunks share one.
func (s *spare) eachWindow(chunks []array, f func(window array)) {
	for len(chunks) > 0 {
		n := 1
		for rows := chunks[0].len(); n < len(chunks) && isPacked(chunks[0]) && isPacked(chunks[n]); n++ {
			if rows += chunks[n].len(); rows > column.Window {
				break
			}
		}
		eachWindow(s.load(chunks[:n]...), func(_ int, window array) { f(window) })
		chunks = chunks[n:]
	}
}

func isPacked(rows array) bool {
	_, is := rows.(packed)
	return is
}
