package store

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"sync"

	"github.com/rddc/rddc/runtime/column"
)

// A table with DISTRIBUTE BY or SORT BY is loaded by one external sort, on the bucket,
// then the keys, then the place in the source. No two rows tie in that order, so it
// can be cut into parts of a bounded size however hot a key is.

const (
	// A bucket is cut into parts of about this many rows, by a sample of one in so many.
	partRows     = bucketRows
	rowsInSample = 256

	// A sorted bucket has blocks of up to twice this many rows, so that each covers a
	// narrow range.
	sortedBlockRows = 12 << 10
)

// arranged writes sorted runs to scratch space, and then merges each part in a task.
func (l *loading) arranged(newScratch Scratch) (err error) {
	bits, err := l.bucketBits()
	if err != nil {
		return err
	}
	scratch, err := newScratch()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	m, err := l.scatter(bits, scratch)
	if err != nil {
		return err
	}
	var parts []part
	for bucket := range 1 << bits {
		parts = append(parts, m.cut(bucket)...)
	}
	segments := make([][]segment, len(parts))
	if err := l.each(len(parts), func(i int) error {
		segments[i] = m.merge(parts[i])
		return cmp.Or(context.Cause(l.ctx), l.out.failure())
	}); err != nil {
		return err
	}
	var buckets []int64
	if len(l.table.DistributeBy) > 0 {
		buckets = make([]int64, 1<<bits+1)
		blocks := 0
		for i, p := range parts {
			blocks += len(segments[i]) / len(l.table.Fields)
			buckets[p.bucket+1] = int64(blocks)
		}
	}
	return l.finish(slices.Concat(segments...), buckets)
}

// bucketBits counts the rows, since an estimate would make buckets depend on the format.
func (l *loading) bucketBits() (int, error) {
	if len(l.table.DistributeBy) == 0 {
		return 0, nil
	}
	counts := make([]int64, l.tasks())
	err := l.each(len(counts), func(task int) error {
		counts[task] = 0
		return l.read(task, len(counts), nil, l.out, func(c *column.Cursor) { counts[task] += int64(c.Len()) })
	})
	var rows int64
	for _, count := range counts {
		rows += count
	}
	return bucketBits(rows), err
}

func (l *loading) scatter(bits int, scratch medium) (*merger, error) {
	out, written := &fileWriter{file: scratch}, make([][]writtenRun, l.tasks())
	err := l.each(len(written), func(task int) error {
		s := &scatterer{loading: l, bits: bits, scratch: out, pending: newRuns(l.table, 1)}
		if err := l.read(task, len(written), l.fields, out, s.add); err != nil {
			return err
		}
		s.endRun()
		written[task] = s.written
		return nil
	})
	if err = cmp.Or(err, out.flush()); err != nil {
		return nil, err
	}
	file, err := scratch.contents()
	if err != nil {
		return nil, err
	}
	return newMerger(l, file, slices.Concat(written...)), nil
}

// A merger makes blocks of the runs in a scratch file.
type merger struct {
	*loading
	runs     runs
	starts   [][]int32 // of the buckets of each run
	nullable []bool    // by field
	idle     sync.Pool // of *mover
}

func newMerger(l *loading, file []byte, written []writtenRun) *merger {
	m := &merger{loading: l, runs: newRuns(l.table, len(written)), nullable: make([]bool, len(l.table.Fields))}
	for i, run := range written {
		m.starts = append(m.starts, view[int32](file, run.buckets))
		for field, c := range run.columns {
			m.runs.columns[field][i] = loose{view[bool](file, c.nulls), view[int64](file, c.words), view[byte](file, c.text)}
			m.nullable[field] = m.nullable[field] || c.nulls.size > 0
		}
	}
	m.idle.New = func() any {
		return &mover{merger: m, blocks: l.newBlockWriter(), columns: make([]loose, len(l.fields)), vectors: make([]column.Vector, len(l.fields))}
	}
	return m
}

// A part is the rows of a bucket from one row up to another. Nil leaves an end open.
type part struct {
	bucket   int
	from, to *place
}

// cut divides a bucket into one or more parts.
func (m *merger) cut(bucket int) []part {
	var sample []place
	var skip int32
	for run, starts := range m.starts {
		row := starts[bucket] + skip
		for ; row < starts[bucket+1]; row += rowsInSample {
			sample = append(sample, place{int32(run), row})
		}
		skip = row - starts[bucket+1]
	}
	parts := slices.Repeat([]part{{bucket: bucket}}, max(1, len(sample)*rowsInSample/partRows))
	if len(parts) > 1 {
		m.runs.sort(sample)
	}
	for i := 1; i < len(parts); i++ {
		border := sample[i*len(sample)/len(parts)]
		parts[i-1].to, parts[i].from = &border, &border
	}
	return parts
}

// find returns the first row of a run's bucket that is not before border.
func (m *merger) find(run, bucket int, border *place, otherwise int32) int32 {
	if border == nil {
		return otherwise
	}
	start, end := m.starts[run][bucket], m.starts[run][bucket+1]
	return start + int32(sort.Search(int(end-start), func(i int) bool {
		return m.runs.compare(place{int32(run), start + int32(i)}, *border) >= 0
	}))
}

// merge writes a part as blocks of equal size, and returns their segments.
func (m *merger) merge(p part) []segment {
	v := m.idle.Get().(*mover)
	defer m.idle.Put(v)
	places := v.places[:0]
	for run, starts := range m.starts {
		end := m.find(run, p.bucket, p.to, starts[p.bucket+1])
		for row := m.find(run, p.bucket, p.from, starts[p.bucket]); row < end; row++ {
			places = append(places, place{int32(run), row})
		}
	}
	m.runs.sort(places)
	v.places, v.blocks.segments = places, nil

	blocks := (len(places) + column.MaxBatchRows - 1) / column.MaxBatchRows
	if len(m.table.DistributeBy) > 0 && len(m.table.SortBy) > 0 {
		blocks = max(blocks, len(places)/sortedBlockRows)
	}
	for i := range blocks {
		v.writeBlock(places[i*len(places)/blocks : (i+1)*len(places)/blocks])
	}
	return v.blocks.segments
}

// A mover holds the buffers through which one task moves rows from runs to blocks.
type mover struct {
	*merger
	blocks  *blockWriter
	places  []place
	columns []loose
	vectors []column.Vector
}

func (v *mover) writeBlock(places []place) {
	c := column.NewCursor(len(v.fields), func() *column.Batch {
		if len(places) == 0 {
			return nil
		}
		rows := v.gather(places[:min(len(places), column.Window)])
		places = places[rows:]
		return &column.Batch{Rows: rows, Columns: v.vectors}
	})
	defer c.Close()
	for c.Next() {
		v.blocks.add(c)
	}
	v.blocks.endBlock()
}

// gather fills the vectors with as many of the first rows as a block has room for.
func (v *mover) gather(places []place) (rows int) {
	for i, field := range v.fields {
		layout := v.table.Fields[field].Type.Layout()
		v.columns[i].gather(v.runs.columns[field], places, layout, v.nullable[field])
		if len(v.columns[i].text) > v.blocks.most && len(places) > 1 {
			return v.gather(places[:len(places)/2])
		}
		v.columns[i].show(&v.vectors[i], layout)
	}
	return len(places)
}
