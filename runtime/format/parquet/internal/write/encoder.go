package write

import (
	"errors"
	"fmt"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

const maxValueBytes = MaxPageBytes / 2

// An encoder gathers one row group at a time.
type encoder struct {
	*encoding
	chunks []chunk // one for each leaf
	rows   int
	pages  pageWriter
	recent *guesses
	spare  dictionary // for each chunk in turn that has put its own off, so that it is in the cache
}

func (e *encoding) NewEncoder() table.Encoder {
	w := &encoder{encoding: e, recent: new(guesses), chunks: make([]chunk, len(e.schema.leaves)), pages: pageWriter{compressor: compressor{codec: e.codec}}}
	for i, l := range e.schema.leaves {
		w.chunks[i].leaf, w.chunks[i].dictionary.salt = l, uint16(i*40503)
		w.chunks[i].reset(e.groupRows)
	}
	return w
}

func (w *encoder) Write(batch *column.Batch) error {
	for i := range w.schema.roots {
		if err := w.write(&w.schema.roots[i], &batch.Columns[i], 0, batch.Rows); err != nil {
			return fmt.Errorf("column %q: %w", w.schema.fields[i].Name, err)
		}
	}
	w.rows += batch.Rows
	return nil
}

// write adds some rows of a column. It halves them while they would overfill a page.
func (w *encoder) write(n *node, v *column.Vector, from, to int) (err error) {
	if s := &v.Strings; len(s.Starts) > 0 {
		switch size := s.Ends[to-1] - s.Starts[from]; {
		case size > pageBytes && to-from > 1:
			if err := w.write(n, v, from, (from+to)/2); err != nil {
				return err
			}
			return w.write(n, v, (from+to)/2, to)
		case size > maxValueBytes:
			return fmt.Errorf("a value of %d bytes is over the limit of %d MiB", size, maxValueBytes>>20)
		}
	}
	if n.children == nil {
		w.chunks[n.first].addRows(v, from, to)
	} else {
		w.shredRows(n, v, from, to)
	}
	for i := n.first; i < n.end && err == nil; i++ {
		err = w.chunks[i].endRows(w.recent)
	}
	return err
}

func (w *encoder) shredRows(n *node, v *column.Vector, from, to int) {
	for i := n.first; i < n.end; i++ { // append would grow them in many small steps
		c := &w.chunks[i]
		c.plain, c.definitions = mem.Grow(c.plain, len(c.plain)/8), mem.Grow(c.definitions, len(c.definitions)/8)
	}
	for row := from; row < to; row++ {
		if v.Nulls != nil && v.Nulls[row] {
			w.addAbsent(n, levels{})
		} else {
			w.shred(n, value.Nested(v.Strings.At(row)), 0)
		}
	}
}

// shred adds a list, a struct or a map to its leaves, the first entry of each at the
// given repetition level.
func (w *encoder) shred(n *node, items value.Nested, repetition uint8) {
	inList, count := n.kind != value.Struct, 0
	for i, item := range items.All() {
		if count++; inList {
			i = 0
		}
		if child := &n.children[i]; child.children == nil && !item.IsNull() {
			w.chunks[child.first].addItem(item, repetition)
		} else {
			w.shredItem(child, item, repetition)
		}
		if inList {
			repetition = n.repetition + 1
		}
	}
	if count == 0 && inList {
		w.addAbsent(n, levels{n.definition, repetition})
	}
}

// shredItem adds an item that is NULL or nested.
func (w *encoder) shredItem(n *node, item value.Item, repetition uint8) {
	switch {
	case item.IsNull() && !n.optional:
		w.chunks[n.first].err = errors.New("a map has a NULL key")
	case item.IsNull():
		w.addAbsent(n, levels{n.definition - 1, repetition})
	default:
		w.shred(n, item.Nested(), repetition)
	}
}

// addAbsent tells each leaf of n how far its path is defined.
func (w *encoder) addAbsent(n *node, at levels) {
	for i := n.first; i < n.end; i++ {
		w.chunks[i].addLevels(at)
	}
}

// Size takes any codec to halve plain values, and to gain nothing on codes.
func (w *encoder) Size() (size int) {
	for i := range w.chunks {
		switch c := &w.chunks[i]; {
		case c.isCoded():
			size += c.dictionary.size()
		case w.codec.compresses():
			size += c.at.bytes / 2
		default:
			size += c.at.bytes
		}
	}
	return size
}

func (w *encoder) Full(memory int) bool {
	held := 0
	for i := range w.chunks {
		held += w.chunks[i].held()
	}
	return w.rows >= w.groupRows || held >= min(memory, maxGroupBytes)
}

func (w *encoder) Flush(data []byte) (table.Segment, error) {
	index := make([]chunkIndex, len(w.chunks))
	w.pages.out, w.pages.base = data, len(data)
	for i := range w.chunks {
		var err error
		if index[i], err = w.flushChunk(&w.chunks[i]); err != nil {
			return table.Segment{}, fmt.Errorf("column %q: %w", w.chunks[i].path[0], err)
		}
	}
	segment := table.Segment{Data: w.pages.out, Rows: w.rows, Index: index}
	w.pages.out, w.rows = nil, 0
	return segment, nil
}

func (w *encoder) flushChunk(c *chunk) (chunkIndex, error) {
	defer c.reset(w.groupRows)
	if c.dictionary.putOff {
		w.spare.reset(w.groupRows, false)
		w.spare.putOff = true
		swap := func() { c.dictionary, w.spare = w.spare, c.dictionary }
		swap()
		defer swap()
	}
	c.settle(w.recent)
	return w.pages.writeChunk(c)
}
