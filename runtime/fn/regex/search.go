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

// noStep marks the bytes in a trail that continue a character. As an entry it is for the end
// of the text, which no step follows.
const noStep = endClass

// allOffsets wants every end of every group. Otherwise there is a bit for each that is wanted.
const allOffsets = 1<<32 - 1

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
func (a *automaton) find(s string, from int, wanted uint32) (match, outcome) {
	if len(s) > maxTrail {
		return nil, gaveUp
	}
	if len(a.trail) <= len(s) {
		a.trail = make([]uint32, 2*len(s)+1)
	}
	trail, end := a.trail[:len(s)+1], -1
	for row, i := a.startAt(s, from), from; row&stopped == 0; {
		row, i, end = a.run(s, row, i, end)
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
	return a.retrace(end, wanted), found
}

// run takes the usual steps: the known ones over ASCII that leave some thread.
func (a *automaton) run(s string, row uint32, i, end int) (_ uint32, _, _ int) {
	table, trail := a.table, a.trail[:len(s)]
	for ; uint(i) < uint(len(s)) && s[i] < utf8.RuneSelf; i++ {
		entry := row + a.ascii[s[i]]
		next := table[entry]
		if next >= matched {
			if next >= stopped {
				break
			}
			trail[i], row, end = entry, next&^matched, i
			continue
		}
		trail[i], row = entry, next
	}
	return row, i, end
}

// retrace follows the thread that matched at end back, until it has the wanted offsets.
func (a *automaton) retrace(end int, wanted uint32) match {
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
		if wanted&^set == 0 {
			return m
		}
		i = a.lastChange(i, 1<<uint32(o.thread))
	}
}

// lastChange returns the last step before an offset at which something happened to a thread.
func (a *automaton) lastChange(i int, thread uint32) int {
	trail, quiet := a.trail[:i], a.quiet
	for i = len(trail) - 1; i > 0 && (quiet[trail[i]]&thread != 0 || trail[i] == noStep); {
		i--
	}
	return i
}
