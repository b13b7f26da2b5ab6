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
	touch  func(rows array, at []uint32) byte // loads the Text of each

	// keys sets the key of each row, and returns the places of those that are NULL.
	keys func(rows array, keys []int64) (nulls []int)
}

func newSide[R any](k JoinKeys[R], stages []Stage) *side {
	s := &side{stages: stages, input: written(stages), empty: arrayOf[R]{}}
	s.keys = func(chunk array, keys []int64) (nulls []int) {
		rows := chunk.(arrayOf[R])
		for i := range rows {
			var present bool
			if keys[i], present = k.Key(&rows[i]); !present {
				nulls = append(nulls, i)
			}
		}
		return nulls
	}
	if k.Text != nil {
		s.touch = func(rows array, at []uint32) (sum byte) {
			table := rows.(arrayOf[R])
			for _, row := range at {
				if text := k.Text(&table[row]); text != "" {
					sum += text[0] + text[len(text)-1]
				}
			}
			return sum
		}
	}
	for _, part := range k.Parts {
		s.parts = append(s.parts, func(chunk array, keys []int64) {
			rows := chunk.(arrayOf[R])
			for i := range rows {
				keys[i] = part(&rows[i])
			}
		})
	}
	return s
}

func (s *side) chunks(partitions ...any) (chunks []array) {
	for _, partition := range partitions {
		chunks = append(chunks, s.empty.split(partition)...)
	}
	return chunks
}

// Sieves are the keys of one side of a join, for scans of the other to test. A nil
// set passes every key.
type Sieves struct {
	Keys  *hash.KeySet
	Parts []*hash.KeySet
}

// An index is what a join table has for every type of row.
type index struct {
	*hash.Index
	Parts   []*hash.KeySet
	HasNull bool // some key is NULL

	rows  array // from 1
	side  *side
	flags []atomic.Uint32
}

// Rows of this many bytes stay in a core's own cache.
const cachedBytes = 1 << 20

// FirstOfEach also loads the rows that it finds. In loops of their own, the cache misses overlap.
func (x *index) FirstOfEach(keys []int64, first []uint32) []uint32 {
	first = x.Index.FirstOfEach(keys, first)
	if rows := x.rows.memory().Bytes(); len(rows) > cachedBytes && len(first) > 0 && !x.near(first) {
		if touchRows(rows, x.rows.rowSize(), first); x.side.touch != nil {
			x.side.touch(x.rows, first)
		}
	}
	return first
}

// near guesses whether the rows lie together, where the processor fetches them by itself.
func (x *index) near(rows []uint32) bool {
	first, middle, last := rows[0], rows[len(rows)/2], rows[len(rows)-1]
	return 0 < first && first <= middle && middle <= last && last-first <= 8*column.Window
}

//go:noinline
func touchRows(rows []byte, size int, at []uint32) (sum byte) {
	for _, row := range at {
		sum += rows[int(row)*size] + rows[int(row)*size+size-1]
	}
	return sum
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
func (s *side) indexFor(t *dag.Task, chunks []array) *index {
	return s.index(chunks, t.Memory(), func(_ int, f func(part, parts int)) { f(0, 1) })
}

func (s *side) index(chunks []array, memory *mem.Arena, fork hash.Fork) *index {
	n := countRows(chunks)
	x, keys := &index{side: s, rows: s.empty.makeIn(memory, n+1)}, mem.MakeIn[int64](memory, n)
	var hasNull atomic.Bool
	eachChunk(fork, chunks, func(start int, chunk array) {
		if x.rows.put(1+start, chunk); s.keys(chunk, keys[start:]) != nil {
			hasNull.Store(true)
		}
	})
	if x.HasNull = hasNull.Load(); x.HasNull {
		keys = s.moveNullsLast(x.rows.cut(1, n+1), keys)
	}
	x.Index = hash.NewIndex(keys, memory, fork)
	x.Parts = s.partSets(fork, chunks, keys[:n])
	return x
}

// moveNullsLast puts rows whose key is NULL where the index does not reach, and returns
// the keys of the others.
func (s *side) moveNullsLast(rows array, keys []int64) []int64 {
	nulls := s.keys(rows, keys)
	moves, present := make([]hash.Move, len(keys)), 0
	for row, k := range keys {
		to := len(keys) - len(nulls)
		if len(nulls) > 0 && nulls[0] == row {
			nulls = nulls[1:]
		} else {
			to, keys[present] = present, k
			present++
		}
		moves[row] = hash.Move{To: uint32(to), From: uint32(row)}
	}
	rows.move(moves, clone(rows))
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
	eachChunk(fork, chunks, func(start int, chunk array) { keysOf(chunk, scratch[start:]) })
	return hash.NewKeySet(scratch)
}

// anyKeys is keys for callers to which NULL is a key like any other.
func (s *side) anyKeys(rows array, keys []int64) { s.keys(rows, keys) }

// indexing returns the RDD whose one partition is the index of all rows of the input.
// Each that it makes goes through finish.
func (s *side) indexing(input *dag.RDD, finish func(*index)) *dag.RDD {
	return &dag.RDD{
		Name: "index " + input.Name, Wide: []*dag.RDD{input}, Partitions: onePartition,
		Compute: func(t *dag.Task, _ int) (_ any, err error) {
			defer catch(&err)
			x := s.index(s.chunks(t.Outputs(input)...), nil, t.Fork)
			finish(x)
			return x, nil
		},
	}
}

// All returns the first row of a table without keys. A loop over a long one is slow
// enough that the task should first see whether it is still wanted.
func (x *index) All(task *Task) uint32 {
	n := x.rows.len()
	if n > column.Window {
		task.Poll()
	}
	return uint32(min(1, n-1))
}

// Flag records that a row has found a partner, and reports whether it is the first.
func (x *index) Flag(row uint32) bool {
	word, bit := &x.flags[row/32], uint32(1)<<(row%32)
	return word.Load()&bit == 0 && word.Or(bit)&bit == 0
}
