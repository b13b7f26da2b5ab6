package regex

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
)

// An automaton does what the threads of Pike's machine do, but remembers each step.
// A state is the list of threads, best first, and a step is then one look-up.
//
// To find where a match and its groups begin, each step also records which thread
// each new one came from, and the ends of groups that it passed. A search keeps a
// trail of its steps, and follows the winning thread back along it.
type automaton struct {
	alphabet
	prog     *syntax.Prog
	anchored bool // a match can start only where the text does
	asserts  bool // there are assertions, so states must know the last character's kind

	// A state is known by where its row starts in these three, which have a column for each class.
	table []uint32 // the next state, and flags
	steps []step
	quiet []uint32 // a bit for each of the first threads that keeps its place and passes no group's end

	states []state
	rows   map[string]uint32
	starts [kinds]uint32 // by the character before
	bytes  int

	visited []bool // scratch for build
	trail   []uint32
	offsets [2 * (MaxGroup + 1)]int
}

// The flags in the table.
const (
	matched = 1 << 30 // a match ends before this character
	stopped = 1 << 31 // no thread is left
	unbuilt = 1<<32 - 1
)

// maxBytes is about as much memory as an automaton may take.
const maxBytes = 4 << 20

type state struct {
	threads   []uint32 // their next instructions
	before    kind
	searching bool // a new thread starts at each character, behind the others
}

type step struct {
	origins []origin // of the next state's threads
	winner  origin   // of the match, if there is one
}

type origin struct {
	thread int32  // in the state before, or newThread
	passed uint32 // a bit for each of the offsets that is set here
}

const newThread = -1

// newAutomaton returns nil if the program is too large.
func newAutomaton(prog *syntax.Prog) *automaton {
	a := &automaton{prog: prog, rows: map[string]uint32{}, visited: make([]bool, len(prog.Inst))}
	if !a.learn(prog) {
		return nil
	}
	a.anchored = prog.StartCond()&syntax.EmptyBeginText != 0
	a.asserts = slices.ContainsFunc(prog.Inst, func(inst syntax.Inst) bool { return inst.Op == syntax.InstEmptyWidth })
	for before := range kinds {
		a.starts[before] = a.rowOf(state{before: before, searching: true})
	}
	return a
}

// rowOf returns the row of a state, which it adds if it is new.
func (a *automaton) rowOf(s state) uint32 {
	if !a.asserts {
		s.before = otherChar
	}
	key := []byte{byte(s.before)}
	for _, pc := range s.threads {
		key = binary.LittleEndian.AppendUint32(key, pc)
	}
	if s.searching {
		key = append(key, 1)
	}
	row, known := a.rows[string(key)]
	if !known {
		row = uint32(len(a.table))
		a.rows[string(key)], a.states = row, append(a.states, s)
		for range a.samples {
			a.table, a.steps, a.quiet = append(a.table, unbuilt), append(a.steps, step{}), append(a.quiet, 0)
		}
		a.bytes += 100 + 2*len(key) + 40*len(a.samples)
	}
	return row
}

// build fills in an entry of the table and returns it, unless there is no more room.
func (a *automaton) build(entry uint32) uint32 {
	if a.bytes > maxBytes {
		return unbuilt
	}
	from, r := a.states[int(entry)/len(a.samples)], a.samples[int(entry)%len(a.samples)]
	m := move{automaton: a, r: r, holds: syntax.EmptyOpContext(kindSamples[from.before], r)}
	clear(a.visited)
	for i, pc := range from.threads {
		m.follow(pc, origin{thread: int32(i)})
	}
	if from.searching {
		m.follow(uint32(a.prog.Start), origin{thread: newThread})
	}
	next := state{threads: m.threads, before: kindOf(r), searching: from.searching && m.flags != matched && !a.anchored}
	if r == outside || len(next.threads) == 0 && !next.searching {
		m.flags |= stopped
	} else {
		m.flags |= a.rowOf(next)
	}
	a.table[entry], a.steps[entry] = m.flags, m.step
	for i, o := range m.origins {
		if o == (origin{thread: int32(i)}) {
			a.quiet[entry] |= 1 << i
		}
	}
	a.bytes += 8 * len(m.origins)
	return m.flags
}

// A move is a step over one character that is being worked out.
type move struct {
	*automaton
	step
	r       rune
	holds   syntax.EmptyOp // the assertions that are true before r
	threads []uint32
	flags   uint32
}

// follow takes a thread along all its ways up to the character, the preferred first.
// One that reaches the end of the pattern beats all that come after it.
func (m *move) follow(pc uint32, o origin) {
	for m.flags != matched && !m.visited[pc] {
		m.visited[pc] = true
		inst := &m.prog.Inst[pc]
		switch pc = inst.Out; inst.Op {
		case syntax.InstNop:
		case syntax.InstAlt, syntax.InstAltMatch:
			m.follow(inst.Out, o)
			pc = inst.Arg
		case syntax.InstCapture:
			if int(inst.Arg) < len(m.offsets) {
				o.passed |= 1 << inst.Arg
			}
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^m.holds != 0 {
				return
			}
		case syntax.InstMatch:
			m.flags, m.winner = matched, o
		default:
			if inst.MatchRune(m.r) && !slices.Contains(m.threads, pc) {
				m.threads, m.origins = append(m.threads, pc), append(m.origins, o)
			}
			return
		}
	}
}
