package write

import (
	"bytes"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

const (
	maxDictionaryBytes = 1 << 20
	leastRepeats       = 5 // in a full row group, for each entry
	fewEntries         = 1 << 10
)

// A dictionary numbers the distinct values of a chunk, until they are too many. It tells
// them apart by their bytes, and so keeps the sign of a zero.
type dictionary struct {
	whole      bool // it has a code for every value so far
	maxEntries int

	plain []byte              // the entries
	known hash.Groups[uint64] // each entry's word, or else its start and end in plain
	codes []int32
}

func (d *dictionary) reset(groupRows int, wanted bool) {
	d.whole, d.maxEntries, d.plain, d.codes = wanted, max(groupRows/leastRepeats, fewEntries), d.plain[:0], d.codes[:0]
	d.known.Reset(0)
}

func (d *dictionary) entries() int { return len(d.known.Rows) - 1 }

// size returns about what the entries and the codes take in a file.
func (d *dictionary) size() int {
	return len(d.plain) + len(d.codes)*bits.Len(uint(max(d.entries()-1, 0)))/8
}

// add takes n plain values.
func (d *dictionary) add(plain []byte, n, width int) {
	if !d.whole {
		return
	}
	if width == 0 && len(plain) > 2*maxDictionaryBytes { // a single value, too large to be worth a copy
		d.whole, d.codes = false, d.codes[:0]
		return
	}
	start := len(d.codes)
	d.codes = mem.Grow(d.codes, n)[:start+n]
	switch codes := d.codes[start:]; width {
	case 4:
		addWords(d, codes, mem.View[uint32](plain))
	case 8:
		addWords(d, codes, mem.View[uint64](plain))
	default:
		d.addBytes(codes, plain, width)
	}
	if d.entries() > d.maxEntries || len(d.plain) > maxDictionaryBytes {
		d.whole, d.codes = false, d.codes[:0]
	}
}

func addWords[T uint32 | uint64](d *dictionary, codes []int32, words []T) {
	known := &d.known
	for i, word := range words {
		h := uint32(key.Mix(0, int64(word)) >> 32)
		row, slot := known.Find(h, known.Home(h))
		for row != 0 && known.Rows[row] != uint64(word) {
			row, slot = known.Find(h, slot+1)
		}
		if row == 0 {
			row = known.Insert(h, slot)
			known.Rows[row], d.plain = uint64(word), append(d.plain, mem.Bytes(words[i:i+1])...)
		}
		codes[i] = int32(row - 1)
	}
}

func (d *dictionary) addBytes(codes []int32, plain []byte, width int) {
	known := &d.known
	for i := range codes {
		_, rest := cutValue(plain, width)
		entry := plain[:len(plain)-len(rest)] // with its length, if it has one
		h := uint32(xxh3.Hash(entry))
		row, slot := known.Find(h, known.Home(h))
		for row != 0 && !bytes.Equal(d.plain[known.Rows[row]>>32:uint32(known.Rows[row])], entry) {
			row, slot = known.Find(h, slot+1)
		}
		if row == 0 {
			row = known.Insert(h, slot)
			known.Rows[row], d.plain = uint64(len(d.plain))<<32|uint64(len(d.plain)+len(entry)), append(d.plain, entry...)
		}
		codes[i], plain = int32(row-1), rest
	}
}
