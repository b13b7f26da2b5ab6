package keyed

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// stringsAs is the Table of a K that is a string under another name.
type stringsAs[K comparable] struct{ *stringTable }

func (t stringsAs[K]) Insert(keys Column[K]) []uint32 { return t.number(Column[string](keys), true) }
func (t stringsAs[K]) Find(keys Column[K]) []uint32   { return t.number(Column[string](keys), false) }

func (t stringsAs[K]) Keys() []K {
	return unsafe.Slice((*K)(unsafe.Pointer(unsafe.SliceData(t.keys))), len(t.keys))
}

// A code stands for a string. A short one is there in full, with its length plus one
// in the top byte, so that comparing it reads no other memory. A long one has its hash
// in lo and longCode in hi. No code is zero.
type code struct{ lo, hi uint64 }

const (
	maxShort = 15
	longCode = 0xFF << 56
	longBit  = 1 << 63 // set in no short code
)

func (c code) hash() uint64 { return fold(c.lo^seed, c.hi^multiplier) }

// A stringTable is open addressing with linear probing, at most half full. A slot
// is only a key's number. The codes are apart, in the order in which their keys came, so
// those of frequent keys lie together and stay in the cache.
type stringTable struct {
	slots []uint32 // a number plus one, or zero
	known []code   // from 1; no key has the code at 0
	keys  []string
	text  mem.Texts
	clone bool

	// One of each for each key of a batch.
	codes   []code
	numbers []uint32
	pending []uint32
}

func (t *stringTable) Reset(clone bool) {
	t.resize(2 << bits.Len(uint(max(len(t.keys), 16)))) // the last task's size is the best guess
	clear(t.keys)
	t.keys, t.known, t.clone = t.keys[:0], append(t.known[:0], code{}), clone
}

func (t *stringTable) resize(n int) {
	if n > cap(t.slots) {
		t.slots = mem.Make[uint32](n)
		return
	}
	t.slots = t.slots[:n]
	clear(t.slots)
}

func (t *stringTable) number(keys Column[string], insert bool) []uint32 {
	t.codes = slices.Grow(t.codes[:0], keys.n)[:keys.n]
	t.numbers = slices.Grow(t.numbers[:0], keys.n)[:keys.n]
	t.pending = slices.Grow(t.pending[:0], keys.n)[:keys.n]
	encode(keys, t.codes)
	pending := t.findAtHome()
	t.touch(pending)
	for _, i := range pending {
		c, s := t.codes[i], *keys.at(int(i))
		switch slot := t.slot(c, s); {
		case *slot != 0:
			t.numbers[i] = *slot - 1
		case insert:
			t.numbers[i] = uint32(len(t.keys))
			t.add(slot, c, s)
		default:
			t.numbers[i] = Missing
		}
	}
	return t.numbers
}

// findAtHome numbers the short keys that are in their home slots, which the most
// frequent ones are since they came early, and returns the indexes of the others.
// Its loops have no branch that depends on the table, so their cache misses overlap.
func (t *stringTable) findAtHome() []uint32 {
	codes, slots, known := t.codes, t.slots, t.known
	numbers, pending := t.numbers[:len(codes)], t.pending[:len(codes)]
	for i, c := range codes {
		numbers[i] = uint32(c.hash()) & uint32(len(slots)-1)
	}
	for i, home := range numbers {
		numbers[i] = slots[home]
	}
	for i, number := range numbers {
		pending[i] = uint32(known[number].lo) // only to load it
	}
	for i, c := range codes {
		found := known[numbers[i]]
		differ := (found.lo ^ c.lo) | (found.hi ^ c.hi) | c.hi&longBit
		numbers[i], pending[i] = numbers[i]-1, uint32((differ|-differ)>>63)
	}
	n := uint32(0)
	for i, missed := range pending {
		pending[n] = uint32(i)
		n += missed
	}
	return pending[:n]
}

// touch loads the long keys that are in the home slots, so that those cache misses overlap too.
//
//go:noinline
func (t *stringTable) touch(pending []uint32) (sum byte) {
	for _, i := range pending {
		if number := t.numbers[i]; t.codes[i].hi == longCode && number != Missing && t.keys[number] != "" {
			sum += t.keys[number][0]
		}
	}
	return sum
}

// slot returns the slot that holds s, or the empty one where it belongs.
func (t *stringTable) slot(c code, s string) *uint32 {
	for at := c.hash(); ; at++ {
		slot := &t.slots[at&uint64(len(t.slots)-1)]
		if *slot == 0 || t.known[*slot] == c && (c.hi != longCode || t.keys[*slot-1] == s) {
			return slot
		}
	}
}

func (t *stringTable) add(slot *uint32, c code, s string) {
	if t.clone {
		s = t.text.Keep(s)
	}
	*slot = uint32(len(t.known))
	t.known, t.keys = append(mem.Grow(t.known, 1), c), append(mem.Grow(t.keys, 1), s)
	if 2*len(t.keys) > len(t.slots) {
		t.grow()
	}
}

// grow puts the keys back in their order, so that the early ones are at home again.
func (t *stringTable) grow() {
	if len(t.keys) >= hash.MaxRows {
		panic(hash.FullError{})
	}
	t.resize(2 * len(t.slots))
	mask := uint64(len(t.slots) - 1)
	for number := 1; number < len(t.known); number++ {
		at := t.known[number].hash()
		for t.slots[at&mask] != 0 {
			at++
		}
		t.slots[at&mask] = uint32(number)
	}
}

// shortMasks has the bits of a code that a string of each length fills.
var shortMasks = [maxShort + 1]code{
	{0, 0}, {1<<8 - 1, 0}, {1<<16 - 1, 0}, {1<<24 - 1, 0}, {1<<32 - 1, 0}, {1<<40 - 1, 0}, {1<<48 - 1, 0}, {1<<56 - 1, 0},
	{1<<64 - 1, 0}, {1<<64 - 1, 1<<8 - 1}, {1<<64 - 1, 1<<16 - 1}, {1<<64 - 1, 1<<24 - 1},
	{1<<64 - 1, 1<<32 - 1}, {1<<64 - 1, 1<<40 - 1}, {1<<64 - 1, 1<<48 - 1}, {1<<64 - 1, 1<<56 - 1},
}

// encode loads 16 bytes whatever a short string's length, because branches on the
// length would be mispredicted. That is safe within a page, and the bytes beyond the
// string, which another goroutine may be writing, are masked off.
//
//go:norace
//go:nocheckptr
func encode(keys Column[string], codes []code) {
	const smallestPage = 4096
	for i := range codes {
		s := *keys.at(i)
		start, n := unsafe.Pointer(unsafe.StringData(s)), uint64(len(s))
		if n-1 >= maxShort || uintptr(start)%smallestPage > smallestPage-16 {
			codes[i] = encodeCarefully(s)
			continue
		}
		b, mask := (*[16]byte)(start), &shortMasks[n&maxShort]
		codes[i] = code{binary.LittleEndian.Uint64(b[:8]) & mask.lo, binary.LittleEndian.Uint64(b[8:])&mask.hi | (n+1)<<56}
	}
}

func encodeCarefully(s string) code {
	if len(s) > maxShort {
		return code{xxh3.HashString(s), longCode}
	}
	b := [16]byte{15: byte(len(s) + 1)}
	copy(b[:], s)
	return code{binary.LittleEndian.Uint64(b[:8]), binary.LittleEndian.Uint64(b[8:])}
}
