package store

import (
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// A run ends at either size. They bound the memory of a task.
const (
	runRows  = 256 << 10
	runBytes = 16 << 20
)

// A writtenRun is some consecutive rows of the source, in the scratch file. They are
// in the order of their buckets, and each bucket's are sorted.
type writtenRun struct {
	columns []looseExtents // by field
	buckets extent         // the first row of each, then the number of rows
}

type looseExtents struct{ nulls, words, text extent }

// A scatterer turns the batches of one task into runs.
type scatterer struct {
	*loading
	bits    int
	scratch *fileWriter

	pending runs // one run, in the source's order
	rows    int
	written []writtenRun

	buckets []int32
	places  []place
	moved   loose
}

func (s *scatterer) add(c *column.Cursor) {
	size := 0
	for i, field := range s.fields {
		l := &s.pending.columns[field][0]
		l.add(c, i, s.table.Fields[field].Type.Layout(), s.rows)
		size += l.size()
	}
	if s.rows += c.Len(); s.rows >= runRows || size >= runBytes {
		s.endRun()
	}
}

func (s *scatterer) endRun() {
	if s.rows == 0 {
		return
	}
	starts := s.order()
	run := writtenRun{columns: make([]looseExtents, len(s.table.Fields)), buckets: s.scratch.write(mem.Bytes(starts))}
	for _, field := range s.fields {
		pending, moved := s.pending.columns[field], &s.moved
		moved.gather(pending, s.places, s.table.Fields[field].Type.Layout(), len(pending[0].nulls) > 0)
		run.columns[field] = looseExtents{s.scratch.write(mem.Bytes(moved.nulls)), s.scratch.write(mem.Bytes(moved.words)), s.scratch.write(moved.text)}
		pending[0].reset()
	}
	s.written, s.rows = append(s.written, run), 0
}

// order sets places to the pending rows as a run has them, and returns where each
// bucket starts.
func (s *scatterer) order() []int32 {
	starts := make([]int32, 1<<s.bits+1)
	s.buckets = s.buckets[:0]
	for row := range int32(s.rows) {
		bucket := s.pending.bucket(place{row: row}, s.bits)
		s.buckets = append(s.buckets, bucket)
		starts[bucket+1]++
	}
	for bucket := range 1 << s.bits {
		starts[bucket+1] += starts[bucket]
	}
	next := slices.Clone(starts)
	s.places = slices.Grow(s.places[:0], s.rows)[:s.rows]
	for row, bucket := range s.buckets {
		s.places[next[bucket]] = place{row: int32(row)}
		next[bucket]++
	}
	for bucket := range 1 << s.bits {
		s.pending.sort(s.places[starts[bucket]:starts[bucket+1]])
	}
	return starts
}
