package spill

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A Block is rows that no longer change, in memory or in a file. Its functions are for
// tasks, which they abort if the disk fails.
type Block struct {
	rows  wire.Rows // their shape and number
	bytes int
	held  atomic.Pointer[held] // nil once they are in a file
	*filed

	buckets []uint32 // the starts that it was given
	loader  Loader   // in the place of a file
}

// held is a block's rows in memory.
type held struct {
	rows  wire.Rows
	lease *Lease
}

// filed is where a block lies. Each section can be read and checked without the others.
type filed struct {
	file      *file
	at        int64
	starts    []uint32 // the first row of each section, and then the end
	offsets   []uint32 // likewise in bytes; nil if the rows are written as they are
	checksums []uint32
	originals wire.Originals
}

// A smaller block stays in memory uncounted: a record of its place would take as much.
const smallBlock = 1 << 10

// Unless told otherwise, a block has sections of at most about this size, since reading one row takes all of its own.
const sectionBytes = 32 << 10

// Keep takes over some rows, in an array with room for so many. Starts, unless nil, are
// the first rows of the sections that will be read, and then the end.
func (s *Space) Keep(rows wire.Rows, room int, starts []uint32) *Block {
	block, h := &Block{rows: rows, bytes: wire.Size(rows), buckets: starts}, &held{rows: rows}
	block.rows.At = nil
	// An encoding of a huge block could outgrow the offsets.
	if size := block.bytes + (room-rows.Len)*int(rows.Shape.Size); size > smallBlock && block.bytes <= math.MaxInt32 {
		h.lease = s.Lease(size)
		immutable := !rows.Shape.Plain() && len(rows.Shape.Mutable) == 0
		switch {
		case h.lease == nil:
			if starts == nil {
				starts = evenStarts(rows.Len, block.bytes)
			}
			block.filed = s.store(rows, starts)
			s.evict()
			return block
		case s.spilled.Load() > 0 && immutable:
			h.rows = rows.Make(nil, rows.Len)
			detach(h.rows, rows)
		case starts != nil && immutable: // the others may lie in a task's arena
			defer s.watch(block)
		}
	}
	block.held.Store(h)
	return block
}

// evenStarts has sections of a power of two of rows, so that a reader's windows hold whole ones.
func evenStarts(rows, bytes int) (starts []uint32) {
	step := 256
	for step > 1 && step*bytes > sectionBytes*rows {
		step /= 2
	}
	for row := 0; row < rows+step; row += step {
		starts = append(starts, uint32(min(row, rows)))
	}
	return starts
}

// watch notes a block with strings that came before any was spilled.
func (s *Space) watch(b *Block) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.early) == cap(s.early) {
		s.early = slices.Grow(slices.DeleteFunc(s.early, func(p weak.Pointer[Block]) bool { return p.Value() == nil }), len(s.early)/2)
	}
	s.early = append(s.early, weak.Make(b))
}

// evict sends those blocks to files too, once they are a small part of all. Near the limit
// the collector runs often, and tracing their strings each time would cost far more.
func (s *Space) evict() {
	if s.within(s.spilled.Load(), 1) {
		return
	}
	s.mu.Lock()
	early := s.early
	s.early = nil
	s.mu.Unlock()
	for _, pointer := range early {
		if b := pointer.Value(); b != nil {
			b.filed = s.store(b.held.Load().rows, b.buckets)
			b.held.Store(nil)
		}
	}
}

// detach copies rows with their strings. One that came from a file would else hold on to
// all that was read with it.
func detach(to, from wire.Rows) {
	var originals wire.Originals
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = wire.Append((*buffer)[:0], from, &originals)
	to.Clear()
	wire.Decode(to, *buffer, &originals)
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *Space) store(rows wire.Rows, starts []uint32) *filed {
	f, data := &filed{starts: starts, checksums: make([]uint32, len(starts)-1)}, rows.Bytes()
	if !rows.Shape.Plain() {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		data, f.offsets = (*buffer)[:0], make([]uint32, len(starts))
		for i := range f.checksums {
			data = wire.Append(data, rows.Cut(int(starts[i]), int(starts[i+1])), &f.originals)
			f.offsets[i+1] = uint32(len(data))
		}
		if *buffer = data; len(data) > math.MaxUint32 {
			dag.Abort(fmt.Errorf("%d rows hold %d bytes, which is too many to write as one block", rows.Len, len(data)))
		}
	}
	for i := range f.checksums {
		f.checksums[i] = uint32(xxh3.Hash(data[f.offset(i, rows):f.offset(i+1, rows)]))
	}
	var err error
	f.file, f.at, err = s.reserve(len(data))
	dag.Abort(err)
	_, err = f.file.WriteAt(data, f.at)
	dag.Abort(f.file.explain(err))
	return f
}

func (f *filed) offset(section int, rows wire.Rows) int {
	if f.offsets == nil {
		return int(f.starts[section]) * int(rows.Shape.Size)
	}
	return int(f.offsets[section])
}

// Len returns the number of rows.
func (b *Block) Len() int { return b.rows.Len }

// Bytes estimates the memory that so many of the rows take, with what they refer to.
func (b *Block) Bytes(rows int) int { return b.bytes * rows / max(b.rows.Len, 1) }

// Filed reports whether the rows are in a file, so that their array is free for others.
func (b *Block) Filed() bool { return b.held.Load() == nil }

// Rows returns the rows from start to before end. If they are in a file they are put
// in spare, unless that is too short. The caller must not change them.
func (b *Block) Rows(start, end int, spare wire.Rows) wire.Rows {
	if h := b.held.Load(); h != nil {
		return h.rows.Cut(start, end)
	}
	if end-start > spare.Len {
		spare = b.rows.Make(nil, end-start)
	}
	if spare = spare.Cut(0, end-start); b.loader != nil {
		b.loader.Load(spare, start)
	} else {
		b.load(spare, start)
	}
	return spare
}

// Read is [Block.Rows] for a known type.
func Read[T any](b *Block, start, end int, spare []T) []T {
	return wire.Slice[T](b.Rows(start, end, wire.RowsOf(spare[:cap(spare)])))
}

func (f *filed) load(rows wire.Rows, start int) {
	if rows.Len == 0 {
		return
	}
	after, _ := slices.BinarySearch(f.starts, uint32(start+1))
	end, _ := slices.BinarySearch(f.starts, uint32(start+rows.Len))
	first := after - 1
	if from, to := int(f.starts[first]), int(f.starts[end]); to-from > rows.Len {
		whole := rows.Make(nil, to-from)
		f.load(whole, from)
		detach(rows, whole.Cut(start-from, start-from+rows.Len))
		return
	}
	data, base := rows.Bytes(), f.offset(first, rows)
	if f.offsets != nil {
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		*buffer = slices.Grow((*buffer)[:0], f.offset(end, rows)-base)
		data = (*buffer)[:f.offset(end, rows)-base]
		rows.Clear()
	}
	dag.Abort(f.file.readBack(data, f.at+int64(base)))
	for i := first; i < end; i++ {
		section := data[f.offset(i, rows)-base : f.offset(i+1, rows)-base]
		if uint32(xxh3.Hash(section)) != f.checksums[i] {
			dag.Abort(f.file.damaged())
		}
		if f.offsets != nil {
			wire.Decode(rows.Cut(int(f.starts[i])-start, int(f.starts[i+1])-start), section, &f.originals)
		}
	}
}
