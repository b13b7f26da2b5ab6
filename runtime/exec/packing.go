package exec

import (
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
)

// This file keeps of a pile's rows only the bits in which they differ. Those are few: keys
// are small numbers, flags are mostly false, and a partial group of one row has a count
// of one. A shuffle spends more on the first touch of its memory than on packing it.

const (
	wordSize = 8

	// Fewer rows are not worth it.
	minPackedRows = 1 << 10
	// Packing takes time too, so it must make rows this many times smaller.
	minShrink = 3
	// So many rows stay in the first cache while their words are taken in turn.
	surveyedRows = 256
)

// A packing says where the words of a row lie in fewer. Those that are always zero lie nowhere.
type packing struct {
	fields []bitField
	width  int // words for each packed row

	// verbatim says that the rows stay as they are. Their pointers are all nil, so as plain
	// words they are out of the collector's sight.
	verbatim bool
}

// A bitField is the bits from the lowest to the highest in which one word of the rows varies.
type bitField struct {
	base, mask uint64 // the word in the first row, and the bits
	word, slot int    // in the row, and in the packed row
	turn       int    // the rotation from one to the other
}

// packingFor returns nil if the rows refer to other memory, or there is nothing to gain.
func packingFor(chunks []array) *packing {
	like := chunks[0].memory().Shape
	if like.Size%wordSize != 0 || like.Size == 0 || countRows(chunks) < minPackedRows {
		return nil
	}
	first := chunks[slices.IndexFunc(chunks, func(chunk array) bool { return chunk.len() > 0 })]
	base := wordsOf(first.cut(0, 1))
	var pointers, others []int
	for word := range base {
		if slices.ContainsFunc(like.References, func(r shape.Reference) bool { return int(r.Offset)/wordSize == word }) {
			pointers = append(pointers, word)
		} else {
			others = append(others, word)
		}
	}
	if slices.ContainsFunc(pointers, func(word int) bool { return base[word] != 0 }) {
		return nil
	}
	// A few rows show most piles that would not shrink.
	sample := []array{first.cut(0, min(first.len(), surveyedRows))}
	words, shrinks := pointers, func(p *packing) bool { return minShrink*p.width <= len(base) }
	if shrinks(newPacking(base, survey(sample, base, others))) {
		words = slices.Concat(pointers, others)
	}
	varying := survey(chunks, base, words)
	if slices.ContainsFunc(pointers, func(word int) bool { return varying[word] != 0 }) {
		return nil
	}
	if p := newPacking(base, varying); len(words) == len(base) && shrinks(p) {
		return p
	}
	if like.Plain() {
		return nil
	}
	return &packing{width: len(base), verbatim: true}
}

func wordsOf(rows array) []uint64 { return mem.View[uint64](rows.memory().Bytes()) }

func newPacking(base, varying []uint64) *packing {
	p := new(packing)
	var taken []int // bits of each slot
	for word, mask := range varying {
		f := bitField{base: base[word], word: word}
		if mask != 0 {
			lowest := bits.TrailingZeros64(mask)
			size := bits.Len64(mask) - lowest
			if f.slot = slices.IndexFunc(taken, func(n int) bool { return n+size <= 64 }); f.slot < 0 {
				f.slot, taken = len(taken), append(taken, 0)
			}
			f.mask, f.turn = ^uint64(0)>>(64-size)<<lowest, taken[f.slot]-lowest
			taken[f.slot] += size
		}
		if f.base|f.mask != 0 {
			p.fields = append(p.fields, f)
		}
	}
	p.width = max(len(taken), 1)
	return p
}

// survey returns the bits in which some words of the rows differ from those of a first.
func survey(chunks []array, base []uint64, words []int) []uint64 {
	varying := make([]uint64, len(base))
	for _, chunk := range chunks {
		for rows := range slices.Chunk(wordsOf(chunk), surveyedRows*len(base)) {
			for _, word := range words {
				varying[word] |= differences(rows[word:], uint(len(base)), base[word])
			}
		}
	}
	return varying
}

// pack is move into words, for moves that take all the rows in their order.
func (p *packing) pack(to []uint64, moves []hash.Move, rows array, scratch []uint64) {
	from, scratch := wordsOf(rows), scratch[:len(moves)]
	if p.verbatim {
		scatterRows(to, moves, from, p.width)
		return
	}
	for slot := range p.width {
		clear(scratch)
		for _, f := range p.fields {
			if f.slot == slot && f.mask != 0 {
				collectBits(scratch, from[f.word:], rows.rowSize()/wordSize, f.mask, f.turn)
			}
		}
		scatterWords(to[slot:], moves, scratch, p.width)
	}
}

// These loops are not inlined, so that they have the registers to themselves.

//go:noinline
func differences(words []uint64, step uint, first uint64) (varying uint64) {
	for at := uint(0); at < uint(len(words)); at += step {
		varying |= words[at] ^ first
	}
	return varying
}

//go:noinline
func collectBits(slots, words []uint64, step int, mask uint64, turn int) {
	for i, at := 0, 0; i < len(slots); i, at = i+1, at+step {
		slots[i] |= bits.RotateLeft64(words[at]&mask, turn)
	}
}

//go:noinline
func scatterWords(to []uint64, moves []hash.Move, words []uint64, width int) {
	for i, word := range words[:len(moves)] {
		to[int(moves[i].To)*width] = word
	}
}

//go:noinline
func scatterRows(to []uint64, moves []hash.Move, rows []uint64, width int) {
	for i, m := range moves {
		row := rows[i*width:][:width]
		for w, place := 0, to[int(m.To)*width:][:len(row)]; w < len(row); w++ { // a call of copy would take longer
			place[w] = row[w]
		}
	}
}

//go:noinline
func restore(words []uint64, step int, slots []uint64, width int, constant, mask uint64, turn int) {
	for to, from := 0, uint(0); from < uint(len(slots)); to, from = to+step, from+uint(width) {
		words[to] = constant | bits.RotateLeft64(slots[from], turn)&mask
	}
}
