package write

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/key"
)

const (
	maxDictionaryBytes = 1 << 20
	leastRepeats       = 5 // in a full row group, for each entry
	fewEntries         = 1 << 10
	// A dictionary that outgrows this is put off until the row group is complete. Most that
	// do would be given up in the end, and one at a time they stay in the cache.
	eagerEntries  = 1 << 12
	leastJudged   = 64 // values. If hardly any of the first repeat, it is put off at once
	bytesPerEntry = 48 // in the hash table
)

// A dictionary numbers the distinct values of a chunk, until they are too many. It tells
// them apart by their bytes, and so keeps the sign of a zero.
type dictionary struct {
	whole      bool // it has a code for every value so far
	putOff     bool
	maxEntries int
	salt       uint16 // sets its guesses apart from those of other columns

	plain []byte // the entries
	known hash.Groups[entry]
	codes []int32
}

// An entry is the first and last bytes of a plain value, which are all of a short one, and its place.
type entry struct {
	head, tail uint64
	start, end uint32
}

// guesses are the codes that words last had, by a hash that keeps apart those of a regular
// series. Each is checked before it is believed, so all columns share them and none clears them.
type guesses [1 << 16]uint16

func (d *dictionary) reset(groupRows int, wanted bool) {
	if cap(d.plain) > 4*maxDictionaryBytes {
		d.plain = nil
	}
	d.whole, d.putOff, d.maxEntries, d.plain, d.codes = wanted, false, max(groupRows/leastRepeats, fewEntries), d.plain[:0], d.codes[:0]
	d.known.Reset(0)
}

func (d *dictionary) entries() int { return len(d.known.Rows) - 1 }

func (d *dictionary) overfull() bool {
	return d.entries() > d.maxEntries || len(d.plain) > maxDictionaryBytes
}

// retry codes all n plain values of a chunk, unless they are evidently too many.
func (d *dictionary) retry(plain []byte, n, width int, recent *guesses) {
	if hasMoreThan(min(d.maxEntries, n-n/4), plain, width) {
		return
	}
	for ; n > 0 && !d.overfull(); n -= column.Window {
		size := min(n, column.Window) * width
		for i := 0; width == 0 && i < min(n, column.Window); i++ {
			size += 4 + int(binary.LittleEndian.Uint32(plain[size:]))
		}
		d.add(plain[:size], min(n, column.Window), width, recent)
		plain = plain[size:]
	}
	d.whole = !d.overfull()
}

// hasMoreThan reports whether plain values surely have over so many distinct ones, by
// their having over so many hashes.
func hasMoreThan(most int, plain []byte, width int) bool {
	const hashBits = 18
	var seen [1 << hashBits / 64]uint64
	for len(plain) > 0 && most >= 0 {
		var v []byte
		var h uint64
		switch v, plain = cutValue(plain, width); width {
		case 4:
			h = key.Mix(0, int64(binary.LittleEndian.Uint32(v)))
		case 8:
			h = key.Mix(0, int64(binary.LittleEndian.Uint64(v)))
		default:
			h = xxh3.Hash(v)
		}
		word, bit := &seen[h>>(64-hashBits)/64], h>>(64-hashBits)%64
		most, *word = most-int(^*word>>bit&1), *word|1<<bit
	}
	return most < 0
}

// codeBits is the width of a code in a file.
func (d *dictionary) codeBits() int { return bits.Len(uint(max(d.entries()-1, 0))) }

// size returns about what the entries and the codes take in a file.
func (d *dictionary) size() int { return len(d.plain) + len(d.codes)*d.codeBits()/8 }

// add takes n plain values.
func (d *dictionary) add(plain []byte, n, width int, recent *guesses) {
	start := len(d.codes)
	d.codes = mem.Grow(d.codes, n)[:start+n]
	switch codes := d.codes[start:]; width {
	case 4:
		addWords(d, codes, mem.View[uint32](plain), recent)
	case 8:
		addWords(d, codes, mem.View[uint64](plain), recent)
	default:
		d.addBytes(codes, plain, width)
	}
}

func addWords[T uint32 | uint64](d *dictionary, codes []int32, words []T, recent *guesses) {
	for i := 0; ; i++ {
		if i += guessWords(codes[i:], words[i:], mem.View[T](d.plain), recent, d.salt); i == len(words) {
			return
		}
		word := uint64(words[i])
		codes[i] = d.code(uint32(key.Mix(0, int64(word))>>32), word, 0, mem.Bytes(words[i:i+1]))
		recent[guessAt(word, d.salt)] = uint16(codes[i])
	}
}

func guessAt(word uint64, salt uint16) uint16 { return uint16(word*0x9E3779B97F4A7C15>>48) + salt }

// guessWords sets codes up to the first wrong guess, and returns how many.
func guessWords[T uint32 | uint64](codes []int32, words, entries []T, recent *guesses, salt uint16) int {
	codes = codes[:len(words)]
	for i, word := range words {
		code := int(recent[guessAt(uint64(word), salt)])
		if code >= len(entries) || entries[code] != word {
			return i
		}
		codes[i] = int32(code)
	}
	return len(words)
}

func (d *dictionary) addBytes(codes []int32, plain []byte, width int) {
	for i := range codes {
		_, rest := cutValue(plain, width)
		v := plain[:len(plain)-len(rest)] // with its length if it has one, and so of 4 bytes at least
		var head, tail uint64
		if len(v) >= 8 {
			head, tail = binary.LittleEndian.Uint64(v), binary.LittleEndian.Uint64(v[len(v)-8:])
		} else {
			head, tail = uint64(binary.LittleEndian.Uint32(v)), uint64(binary.LittleEndian.Uint32(v[len(v)-4:]))
		}
		h := key.Mix(key.Mix(0, int64(head)), int64(tail)) >> 32
		if len(v) > 16 {
			h = xxh3.Hash(v)
		}
		codes[i], plain = d.code(uint32(h), head, tail, v), rest
	}
}

// code finds or adds a plain value.
func (d *dictionary) code(h uint32, head, tail uint64, v []byte) int32 {
	known := &d.known
	row, slot := known.Find(h, known.Home(h))
	for ; row != 0; row, slot = known.Find(h, slot+1) {
		if e := &known.Rows[row]; e.head == head && e.tail == tail && (len(v) <= 16 || bytes.Equal(d.plain[e.start:e.end], v)) {
			return int32(row - 1)
		}
	}
	row = known.Insert(h, slot)
	known.Rows[row], d.plain = entry{head, tail, uint32(len(d.plain)), uint32(len(d.plain) + len(v))}, append(d.plain, v...)
	return int32(row - 1)
}

// expand gives up the codes, and sets plain, which has their size, to their values.
func (d *dictionary) expand(plain []byte, width int) {
	switch width {
	case 4:
		expandWords(mem.View[uint32](plain), mem.View[uint32](d.plain), d.codes)
	case 8:
		expandWords(mem.View[uint64](plain), mem.View[uint64](d.plain), d.codes)
	default:
		for _, code := range d.codes {
			e := &d.known.Rows[code+1]
			plain = plain[copy(plain, d.plain[e.start:e.end]):]
		}
	}
	d.whole, d.codes = false, d.codes[:0]
}

func expandWords[T uint32 | uint64](words, entries []T, codes []int32) {
	for i, code := range codes {
		words[i] = entries[code]
	}
}
