package kernel

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// A sighting marks where in 64 bytes of a text a needle may start.
type sighting struct {
	at     int
	starts uint64
}

// MarkContaining sets bit i of the mask if text[starts[i]:ends[i]] contains the needle,
// which is not empty. Starts ascend. It searches the text once, not each string.
func MarkContaining(mask []uint64, text []byte, starts, ends []uint32, needle string) {
	if len(starts) == 0 {
		return
	}
	m := marker{mask: mask, starts: starts, ends: ends[:len(starts)]}
	var sightings [64]sighting
	at := int(starts[0])
	for {
		n, next := sight(&sightings, text, at, needle)
		if next == at {
			break
		}
		for _, s := range sightings[:n] {
			for ; s.starts != 0; s.starts &= s.starts - 1 {
				if from := s.at + bits.TrailingZeros64(s.starts); string(text[from:from+len(needle)]) == needle {
					m.mark(from, from+len(needle))
				}
			}
		}
		at = next
	}
	for wanted := []byte(needle); at < len(text); at++ {
		found := bytes.Index(text[at:], wanted)
		if found < 0 {
			return
		}
		at += found
		m.mark(at, at+len(needle))
	}
}

// sightPortable notes where, from at on, three bytes of the needle are in place. It stops
// when out is full or the text is nearly over, and returns where to go on.
func sightPortable(out *[64]sighting, text []byte, at int, needle string) (n, next int) {
	const ones = 0x0101010101010101
	middle, last := len(needle)/2, len(needle)-1
	a, b, c := ones*uint64(needle[0]), ones*uint64(needle[middle]), ones*uint64(needle[last])
	eight := func(at int) uint64 { return binary.LittleEndian.Uint64(vectorAt[[8]byte](text, at)[:]) }
	for end := len(text) - last - 8; at <= end; at += 8 {
		if differ := (eight(at) ^ a) | (eight(at+middle) ^ b) | (eight(at+last) ^ c); (differ-ones)&^differ&(ones<<7) != 0 {
			if n == len(out) {
				break
			}
			out[n] = sighting{at, zeroByteBits(differ)}
			n++
		}
	}
	return n, at
}

// A marker finds the strings that hold matches, which it is given in order.
type marker struct {
	mask         []uint64
	starts, ends []uint32
	passed       int // the strings that end before the last match did
}

func (m *marker) mark(from, to int) {
	i := m.passed + countBelow(m.ends[m.passed:], uint32(to))
	for m.passed = i; i < len(m.starts) && int(m.starts[i]) <= from; i++ {
		m.mask[i/64] |= bit(int(m.ends[i]) >= to) << (i % 64)
	}
}

// countBelow returns the number of leading values that are below the limit.
func countBelow(values []uint32, limit uint32) int {
	n := countBelowVector(values, limit)
	for n < len(values) && values[n] < limit {
		n++
	}
	return n
}
