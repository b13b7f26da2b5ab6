package regex

import (
	"math/bits"
	"unicode/utf8"
)

type outcome uint8

const (
	absent outcome = iota
	found
	gaveUp
)

// maxTrail is the length of the longest text for which a search keeps a trail.
const maxTrail = 16 << 20

// noStep marks the bytes in a trail that continue a character.
const noStep = 1<<32 - 1

func (a *automaton) startAt(s string, from int) uint32 {
	if from == 0 || !a.asserts {
		return a.starts[edgeOfText]
	}
	return a.starts[kindOf(rune(s[from-1]))]
}

// entryAt returns the table's entry for the character at an offset, and its length.
func (a *automaton) entryAt(row uint32, s string, i int) (entry uint32, width int) {
	if i < len(s) && s[i] < utf8.RuneSelf {
		return row + a.ascii[s[i]], 1
	}
	class, width := a.decode(s[i:])
	return row + class, width
}

// match says whether a match starts at or after from.
func (a *automaton) match(s string, from int) outcome {
	for row, i := a.startAt(s, from), from; ; {
		for table := a.table; i < len(s) && s[i] < utf8.RuneSelf; i++ { // most steps are these
			next := table[row+a.ascii[s[i]]]
			if next >= matched {
				break
			}
			row = next
		}
		entry, width := a.entryAt(row, s, i)
		if row = a.table[entry]; row == unbuilt {
			row = a.build(entry)
		}
		switch i += width; {
		case row == unbuilt:
			return gaveUp
		case row&matched != 0:
			return found
		case row&stopped != 0:
			return absent
		}
	}
}

// find returns the first match that starts at or after from, or nil.
func (a *automaton) find(s string, from int) (match, outcome) {
	if len(s) > maxTrail {
		return nil, gaveUp
	}
	if len(a.trail) <= len(s) {
		a.trail = make([]uint32, 2*len(s)+1)
	}
	trail, end := a.trail[:len(s)+1], -1
	for row, i := a.startAt(s, from), from; row&stopped == 0; {
		for table := a.table; i < len(s) && s[i] < utf8.RuneSelf; i++ {
			entry := row + a.ascii[s[i]]
			next := table[entry]
			if next >= matched {
				break
			}
			trail[i], row = entry, next
		}
		entry, width := a.entryAt(row, s, i)
		if row = a.table[entry]; row == unbuilt {
			if row = a.build(entry); row == unbuilt {
				return nil, gaveUp
			}
		}
		if trail[i] = entry; row&matched != 0 {
			row, end = row&^matched, i
		}
		for i++; width > 1; i, width = i+1, width-1 {
			trail[i] = noStep
		}
	}
	if end < 0 {
		return nil, absent
	}
	return a.retrace(end), found
}

// retrace follows the thread that matched at end back to its start.
func (a *automaton) retrace(end int) match {
	m := a.offsets[:min(a.prog.NumCap, len(a.offsets))]
	for i := range m {
		m[i] = -1
	}
	i, o := end, a.steps[a.trail[end]].winner
	for set := uint32(0); ; o = a.steps[a.trail[i]].origins[o.thread] {
		for fresh := o.passed &^ set; fresh != 0; fresh &= fresh - 1 { // a group keeps its last round
			m[bits.TrailingZeros32(fresh)] = i
		}
		if set |= o.passed; o.thread == newThread {
			m[0], m[1] = i, end
			return m
		}
		for i--; a.trail[i] == noStep; {
			i--
		}
	}
}
