package exec

import (
	"sync/atomic"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// JoinKeys say how the rows of one side of a join are indexed.
type JoinKeys[R any] struct {
	// Key returns the row's key, or a hash of it, and false if the key is NULL and
	// can match nothing. A join that tries every row gives all the same key.
	Key func(*R) (int64, bool)

	// Parts are the columns of a composite key that scans sieve by.
	Parts []func(*R) int64

	// Text, unless nil, returns a key that each match compares as a string.
	Text func(*R) string
}

// A side is the rows that some stages write for a join, each with a Writer.
type side struct {
	stages []Stage
	input  *dag.RDD
	empty  array
	parts  []keyFunc
	text   func(*AnyRow) string

	heavyProbes bool // not all that is looked up in it is light

	// keys sets the key of each row, and returns the places of those that are NULL.
	keys func(rows array, keys []int64) (nulls []int)
}

func newSide(k JoinKeys[AnyRow], empty array, stages []Stage) *side {
	s := &side{stages: stages, input: written(stages), empty: empty, text: k.Text}
	s.keys = func(chunk array, keys []int64) (nulls []int) {
		rows := strideOf(chunk)
		for i := range chunk.len() {
			var present bool
			if keys[i], present = k.Key(rows.at(i)); !present {
				nulls = append(nulls, i)
			}
		}
		return nulls
	}
	for _, part := range k.Parts {
		s.parts = append(s.parts, func(chunk array, keys []int64) {
			rows := strideOf(chunk)
			for i := range chunk.len() {
				keys[i] = part(rows.at(i))
			}
		})
	}
	return s
}

// Sieves are the keys of one side of a join, for scans of the other to test. A nil
// set passes every key.
type Sieves struct {
	Keys  *hash.KeySet
	Parts []*hash.KeySet
}

// This many rows are worth a worker of their own.
const forkRows = 1 << 15

// eachChunk calls f for each chunk, on several workers, with the place of its first row.
func eachChunk(fork hash.Fork, chunks []array, f func(start int, chunk array)) {
	n := countRows(chunks)
	fork(n/forkRows, func(part, parts int) {
		start := 0
		for _, chunk := range chunks {
			if chunk.len() > 0 && start*parts/n == part {
				f(start, chunk)
			}
			start += chunk.len()
		}
	})
}

// indexFor returns an index for one task's own use.
func (s *side) indexFor(t *dag.Task, chunks []array) *JoinTable {
	if !spaceOf(t).Fits(needs(chunks, bytesPerKey)) {
		return s.index(t, chunks)
	}
	return s.indexIn(hall{memory: t.Memory()}, chunks, func(_ int, f func(part, parts int)) { f(0, 1) })
}

func (s *side) index(t *dag.Task, chunks []array) *JoinTable {
	x := s.indexIn(hallFor(t, s.empty, needs(chunks, bytesPerKey)), chunks, t.Fork)
	x.hall.seal()
	return x.usedBy(t)
}

func (s *side) indexIn(in hall, chunks []array, fork hash.Fork) *JoinTable {
	n := countRows(chunks)
	x, keys := &JoinTable{side: s, count: uint32(n), hall: in, rows: s.empty.makeIn(in.memory, n+1)}, mem.MakeIn[int64](in.memory, n)
	var hasNull atomic.Bool
	eachChunk(fork, chunks, func(start int, chunk array) {
		if s.keys(in.put(x.rows, 1+start, chunk), keys[start:]) != nil {
			hasNull.Store(true)
		}
	})
	if x.HasNull = hasNull.Load(); x.HasNull {
		keys = s.moveNullsLast(x.rows.cut(1, n+1), keys, in.memory)
	}
	if s.heavyProbes {
		x.Index = hash.NewIndex(keys, in.memory, fork)
	} else {
		x.Index = hash.NewTightIndex(keys, in.memory, fork)
	}
	// These decide which rows other join tables get, and so their numbers. Any attempt must agree.
	if x.Parts = make([]*hash.KeySet, len(s.parts)); !in.huge {
		x.Parts = s.partSets(fork, chunks, keys[:n])
	}
	return x
}

// moveNullsLast puts rows whose key is NULL where the index does not reach, and returns
// the keys of the others.
func (s *side) moveNullsLast(rows array, keys []int64, memory *mem.Arena) []int64 {
	original, moves := cloneIn(memory, rows), make([]hash.Move, 0, column.Window)
	present, last := 0, len(keys)
	eachWindow(original, func(start int, window array) {
		nulls := s.keys(window, keys[start:])
		for row, k := range keys[start:][:window.len()] {
			to := present
			if len(nulls) > 0 && nulls[0] == row {
				nulls, last, to = nulls[1:], last-1, last-1
			} else {
				keys[present] = k
				present++
			}
			moves = append(moves, hash.Move{To: uint32(to), From: uint32(row)})
		}
		rows.move(moves, window)
		moves = moves[:0]
	})
	return keys[:present]
}

func (s *side) partSets(fork hash.Fork, chunks []array, scratch []int64) (sets []*hash.KeySet) {
	for _, part := range s.parts {
		sets = append(sets, keySet(fork, chunks, part, scratch))
	}
	return sets
}

// keySet holds the arbitrary values of NULLs too, which does a sieve no harm.
func keySet(fork hash.Fork, chunks []array, keysOf keyFunc, scratch []int64) *hash.KeySet {
	eachChunk(fork, chunks, func(start int, chunk array) { keysOf(chunk.load(), scratch[start:]) })
	return hash.NewKeySet(scratch)
}

// anyKeys is keys for callers to which NULL is a key like any other.
func (s *side) anyKeys(rows array, keys []int64) { s.keys(rows, keys) }

// indexing returns the RDD whose one partition is the index of all rows of the input.
// Each that it makes goes through finish.
func (s *side) indexing(input *dag.RDD, finish func(*JoinTable)) *dag.RDD {
	return &dag.RDD{
		Name: "index " + input.Name, Wide: []*dag.RDD{input}, Partitions: onePartition, Place: dag.Everywhere,
		Compute: func(t *dag.Task, _ int) (_ any, err error) {
			defer catch(&err)
			x := s.index(t, chunksOf(t.Outputs(input)...))
			finish(x)
			return x, nil
		},
	}
}
