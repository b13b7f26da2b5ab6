package spill

import (
	"fmt"
	"math"
	"sort"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// A Block is rows that no longer change, in memory or in a file. Its functions are for
// tasks, which they abort if the disk fails.
type Block struct {
	rows  wire.Rows // nowhere, if they are in a file
	bytes int
	lease *Lease
	*filed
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

// Keep takes over some rows, in an array with room for so many. They will be read in
// the sections that start at the given rows, with the end as the last; nil is for one.
func (b *Budget) Keep(rows wire.Rows, room int, starts []uint32) *Block {
	block := &Block{rows: rows, bytes: wire.Size(rows)}
	held := block.bytes + (room-rows.Len)*int(rows.Shape.Size)
	if held <= smallBlock || block.bytes > math.MaxInt32 { // an encoding could outgrow the offsets
		return block
	}
	if block.lease = b.Lease(held); block.lease == nil {
		if starts == nil {
			starts = []uint32{0, uint32(rows.Len)}
		}
		block.filed, block.rows.At = b.store(rows, starts), nil
	}
	return block
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (b *Budget) store(rows wire.Rows, starts []uint32) *filed {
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
	f.file, f.at, err = b.write(data)
	dag.Abort(err)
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
func (b *Block) Filed() bool { return b.filed != nil }

// Read returns the rows of whole sections, from row start to before end. If they are in a
// file they are put in spare, unless that is too short. The caller must not change them.
func Read[T any](b *Block, start, end int, spare []T) []T {
	if !b.Filed() {
		return wire.Slice[T](b.rows)[start:end:end]
	}
	if end-start > cap(spare) {
		spare = mem.Make[T](end - start)
	}
	b.load(wire.RowsOf(spare[:end-start]), start)
	return spare[:end-start]
}

func (f *filed) load(rows wire.Rows, start int) {
	sectionAt := func(row int) int {
		return sort.Search(len(f.starts), func(i int) bool { return int(f.starts[i]) >= row })
	}
	first, end := sectionAt(start), sectionAt(start+rows.Len)
	data, base := rows.Bytes(), f.offset(first, rows)
	if f.offsets != nil {
		data = make([]byte, f.offset(end, rows)-base)
		rows.Clear()
	}
	if _, err := f.file.ReadAt(data, f.at+int64(base)); err != nil {
		dag.Abort(fmt.Errorf("cannot read back the rows that were kept in %s: %w", f.file.dir, err))
	}
	for i := first; i < end; i++ {
		section := data[f.offset(i, rows)-base : f.offset(i+1, rows)-base]
		if uint32(xxh3.Hash(section)) != f.checksums[i] {
			dag.Abort(fmt.Errorf("rows that were kept in %s came back damaged; check that disk", f.file.dir))
		}
		if f.offsets != nil {
			wire.Decode(rows.Cut(int(f.starts[i])-start, int(f.starts[i+1])-start), section, &f.originals)
		}
	}
}
