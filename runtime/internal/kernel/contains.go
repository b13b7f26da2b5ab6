package kernel

import (
	"bytes"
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
		n, next := sightVector(&sightings, text, at, needle)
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
