package exec

import (
	"math"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
)

// A Search proposes, of a join table's rows with some key, those whose first rank lies in
// a range and whose second is high enough. That answers a band, a point within intervals,
// an overlap, and any other two inequalities, at a cost that follows the rows that it finds.
//
// It proposes all rows of the key until that has turned out to be slow.
type Search struct {
	table *JoinTable
	task  *Task
	build func() *ranked
	debt  int // rows proposed, beyond a few for each probe

	*ranked
	low, at int // the places that are left, which it takes from the last
	least   int64
}

// ranked is the rows of a join table in the order of their keys and first ranks.
type ranked struct {
	spans  []struct{ start, end uint32 } // of each key, by its first row
	rows   []uint32
	firsts []int64

	seconds [][]int64 // and the greatest of each block of those, and so on
	reached []int64   // the greatest second rank of the key so far
}

const (
	stepsPerProbe = 16
	blockShift    = 4
)

// NewSearch returns a task's search of a table. Each function gives a rank, and whether it
// is NULL. The second may be nil. All searches of one table must have the same.
func NewSearch[R any](j *Join, t *Task, first, second func(*R) (int64, bool)) *Search {
	table, keys := j.Table(t), []SortKey[R]{{Word: first}}
	if second != nil {
		keys = append(keys, SortKey[R]{Word: second})
	}
	return newSearch(table, t, readersOf(keys))
}

func newSearch(x *JoinTable, t *Task, keys keyReaders) *Search {
	return &Search{table: x, task: t, build: func() *ranked {
		x.ranking.Do(func() { x.ranked = x.rank(keys) })
		return x.ranked
	}}
}

func (x *JoinTable) rank(keys keyReaders) *ranked {
	n := x.rows.len()
	columns, heads := keys.read(x.rows, nil), mem.Make[int64](n)
	for row := 1; row < n; row++ {
		if heads[row] == 0 {
			heads[row] = int64(row)
		}
		if next := x.Next(uint32(row)); next != 0 {
			heads[next] = heads[row]
		}
		for nulls := 0; nulls < len(columns); nulls += columnsPerKey {
			if columns[nulls].Word(row) != 0 {
				heads[row] = 0 // which is never looked up
			}
		}
	}
	s := new(ranksort.Sorter)
	s.Sort([]ranksort.Column{{Words: heads}, columns[1]}, n)
	r := &ranked{spans: mem.Make[struct{ start, end uint32 }](n), rows: mem.Make[uint32](n), firsts: mem.Make[int64](n)}
	for place := range n {
		row := s.Row(place)
		r.rows[place], r.firsts[place] = row, columns[1].Words[row]
		span := &r.spans[heads[row]]
		if span.end = uint32(place + 1); s.Ties[place] == 0 {
			span.start = uint32(place)
		}
	}
	if len(keys) > 1 {
		r.addSeconds(columns[columnsPerKey+1].Words, s.Ties)
	}
	return r
}

func (r *ranked) addSeconds(byRow []int64, ties []uint16) {
	level := mem.Make[int64](len(r.rows))
	r.reached = mem.Make[int64](len(r.rows))
	for place, row := range r.rows {
		if level[place], r.reached[place] = byRow[row], byRow[row]; ties[place] > 0 {
			r.reached[place] = max(byRow[row], r.reached[place-1])
		}
	}
	for r.seconds = [][]int64{level}; len(level) > 1; r.seconds = append(r.seconds, level) {
		var above []int64
		for block := range slices.Chunk(level, 1<<blockShift) {
			above = append(above, slices.Max(block))
		}
		level = above
	}
}

// First takes the first row of a key, and returns the first to try, or 0.
func (s *Search) First(head uint32, low, high, least int64) uint32 {
	if s.ranked == nil {
		if s.debt < column.Window {
			s.debt = max(s.debt-stepsPerProbe, 0)
			return head
		}
		s.ranked = s.build()
	}
	if s.debt > 64*column.Window {
		s.task.Poll()
		s.debt = 0
	}
	span := s.spans[head]
	s.low, s.at, s.least = int(span.start), int(span.end), least
	if high < math.MaxInt64 {
		s.at = s.low + ranksort.CountBelow(s.firsts[s.low:s.at], high+1)
	}
	if low > math.MinInt64 {
		// A band is mostly narrow, and its rows are then in the cache already.
		if near := s.at - 1<<blockShift; near > s.low && s.firsts[near] < low {
			s.low = near
		}
		s.low += ranksort.CountBelow(s.firsts[s.low:s.at], low)
	}
	return s.Next(head)
}

// Next returns the row to try after the given one, or 0.
func (s *Search) Next(row uint32) uint32 {
	if s.debt++; s.ranked == nil || row == 0 {
		return s.table.Next(row)
	}
	for s.at > s.low {
		s.at--
		if s.reached == nil || s.seconds[0][s.at] >= s.least {
			return s.rows[s.at]
		}
		if s.reached[s.at] < s.least {
			break
		}
		shift := 0
		for _, level := range s.seconds[1:] {
			if level[s.at>>(shift+blockShift)] >= s.least {
				break
			}
			shift += blockShift
		}
		s.at = s.at >> shift << shift
	}
	return 0
}
