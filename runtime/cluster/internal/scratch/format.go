package scratch

import (
	"encoding/binary"
	"iter"

	"github.com/zeebo/xxh3"
)

// A copy is the sections of its blocks, then a tail, and then the tail's length and checksum.
// The sections are stored in [page]s. The tail has an index of both, and the payload.
//
// The blocks of a shuffle are interleaved: first bucket 0 of each, then bucket 1, and so on.
// So a reader finds its run of buckets in one range of each object.

const footerBytes = 16

type tail struct {
	Blocks  []blockIndex
	Pages   []page
	Payload []byte
	Digest  uint64
}

type blockIndex struct {
	Starts   []uint32 // the first row of each section, and then the end
	Sizes    []uint32 // of each section
	Bucketed bool

	offsets []int64 `travel:"-"`
}

// A section is some rows of a block that are encoded together.
type section struct{ block, number int }

// inOrder yields the sections as they lie.
func inOrder(blocks []blockIndex) iter.Seq[section] {
	return func(yield func(section) bool) {
		for number, more := 0, true; more; number++ {
			more = false
			for i, b := range blocks {
				if b.Bucketed && number < len(b.Sizes) {
					if more = true; !yield(section{i, number}) {
						return
					}
				}
			}
		}
		for i, b := range blocks {
			for number := 0; !b.Bucketed && number < len(b.Sizes); number++ {
				if !yield(section{i, number}) {
					return
				}
			}
		}
	}
}

// locate works out the offsets, and returns where the sections end.
func (t *tail) locate() (end int64) {
	for i := range t.Blocks {
		t.Blocks[i].offsets = make([]int64, len(t.Blocks[i].Sizes))
	}
	for s := range inOrder(t.Blocks) {
		b := &t.Blocks[s.block]
		b.offsets[s.number], end = end, end+int64(b.Sizes[s.number])
	}
	return end
}

// footer ties a tail to its object's name, so that no other object's passes for it.
func footer(name string, tail []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(len(tail))), xxh3.HashSeed(tail, xxh3.HashString(name)))
}
