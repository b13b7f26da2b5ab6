package exec

import (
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
