package exec

import (
	"sync"
	"sync/atomic"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/key"
)

// A JoinTable holds one side of a join.
type JoinTable struct {
	*hash.Index
	Parts   []*hash.KeySet
	HasNull bool // some key is NULL

	rows  array // from 1
	count uint32
	side  *side
	hall  hall
	flags []atomic.Uint32

	ranking sync.Once
	ranked  *ranked // if a Search has needed it

	likening sync.Once
	alike    []int32
}

func (x *JoinTable) usedBy(t *dag.Task) *JoinTable {
	x.hall.usedBy(t)
	return x
}

// Indexed returns the rows of a join table, from 1. Row 0 is what an outer join reads for no match.
func Indexed[R any](x *JoinTable) []R { return rowsOf[R](x.rows) }

// All returns the first row of a table without keys. A loop over a long one is slow
// enough that the task should first see whether it is still wanted.
func (x *JoinTable) All(task *Task) uint32 {
	if x.count > column.Window {
		task.Poll()
	}
	return min(1, x.count)
}

// Keys are looked up a window at a time, and the rows that they find are loaded before the
// stage wants them. In loops of their own, the cache misses overlap.

const (
	// Rows of this many bytes stay in a core's own cache.
	cachedBytes = 1 << 20
	// No more are loaded for one window, or the first would be gone again.
	loadedRows = 16 * column.Window
)

// HeadOfEach returns the first row with each key, for a stage that seldom needs the others.
func (x *JoinTable) HeadOfEach(keys []int64, first []uint32) []uint32 {
	first = x.Index.FirstOfEach(keys, first)
	x.load(first)
	return first
}

// FirstOfEach is HeadOfEach for a stage that goes on to all rows with the key.
func (x *JoinTable) FirstOfEach(keys []int64, first []uint32) []uint32 {
	if first = x.Index.FirstOfEach(keys, first); x.load(first) && x.Repeats() {
		x.loadChains(first)
	}
	return first
}

func (x *JoinTable) loadChains(first []uint32) {
	var buffer [column.Window]uint32
	rows := x.rows.memory().Bytes()
	for at, loaded := first, 0; len(at) > len(first)/16 && loaded < loadedRows; loaded += len(at) {
		at = x.NextOfEach(at, buffer[:])
		touchRows(rows, x.rows.rowSize(), at)
	}
}

// FirstOfTexts is HeadOfEach for a table whose one key is a text, given by its place among
// some strings. If those are a small dictionary, it looks up each of them only once.
func (x *JoinTable) FirstOfTexts(texts *column.Strings, places []int64, first []uint32) []uint32 {
	var keys [column.Window]int64
	if texts.Len() >= len(places) {
		for i, place := range places {
			keys[i] = key.OfText(texts.At(int(place)))
		}
		return x.HeadOfEach(keys[:len(places)], first)
	}
	for i := range texts.Len() {
		keys[i] = key.OfText(texts.At(i))
	}
	var known [column.Window]uint32
	x.Index.FirstOfEach(keys[:texts.Len()], known[:])
	for i, place := range places {
		first[i] = known[place]
	}
	return first[:len(places)]
}

// load reports whether the rows were likely to be far away.
func (x *JoinTable) load(at []uint32) bool {
	rows := x.rows.memory().Bytes()
	if len(rows) <= cachedBytes || len(at) == 0 || near(at) {
		return false
	}
	if touchRows(rows, x.rows.rowSize(), at); x.side.text != nil {
		touchTexts(strideOf(x.rows), x.side.text, at)
	}
	return true
}

// near guesses whether the rows lie together, where the processor fetches them by itself.
func near(rows []uint32) bool {
	first, middle, last := rows[0], rows[len(rows)/2], rows[len(rows)-1]
	return 0 < first && first <= middle && middle <= last && last-first <= 8*column.Window
}

// The results of these mean nothing, but keep the loads alive.

//go:noinline
func touchRows(rows []byte, size int, at []uint32) (sum byte) {
	for _, row := range at {
		sum += rows[int(row)*size] + rows[int(row)*size+size-1]
	}
	return sum
}

//go:noinline
func touchTexts(rows stride, textOf func(*AnyRow) string, at []uint32) (sum byte) {
	for _, row := range at {
		if text := textOf(rows.at(int(row))); text != "" {
			sum += text[0] + text[len(text)-1]
		}
	}
	return sum
}
