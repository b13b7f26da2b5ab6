package parquet

import (
	"errors"
	"fmt"
	"io"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

const (
	// A batch of a nested column has as many rows as should come to this.
	nestedBatchBytes = 1 << 20
	// Levels can spell any number of items in a few bytes, so the file's size is no limit.
	maxNestedBytes = 1 << 30
	itemBytes      = 8 // what a builder keeps for an item, besides its value
)

// A nestedReader puts lists, structs and maps together from the entries of their leaves.
type nestedReader struct {
	part
	row       int64 // the next, in the file
	batchRows int64

	builder             value.Builder
	items               int // in this batch's lists
	nulls, starts, ends buffer
}

// A part is a value at some depth of a nested column.
type part struct {
	*conversion
	children []part
	leaf     *leafReader   // if it is one
	leaves   []*leafReader // all below it; the first is asked for the part's own levels
}

func newPart(c *conversion) part {
	p := part{conversion: c}
	if c.from != nil && c.parts == nil {
		p.leaf = &leafReader{pageDecoder: pageDecoder{conversion: c}}
		p.leaves = []*leafReader{p.leaf}
	}
	for i := range c.parts {
		p.children = append(p.children, newPart(&c.parts[i]))
		p.leaves = append(p.leaves, p.children[i].leaves...)
	}
	return p
}

func (r *nestedReader) start(in io.ReaderAt, g *rowGroup) column.Summary {
	var size float64
	for _, l := range r.leaves {
		l.startChunk(in, g)
		size += float64(l.chunk.expandedSize) + itemBytes*float64(l.chunk.values)
	}
	r.row, r.batchRows = g.firstRow, int64(max(1, nestedBatchBytes*float64(g.rows)/max(size, float64(g.rows))))
	return column.Summary{}
}

func (r *nestedReader) chunks(all []*chunk) []*chunk {
	for _, l := range r.leaves {
		all = append(all, l.chunk)
	}
	return all
}

func (r *nestedReader) describe(v *column.Vector, row int64) (end int64, err error) {
	*v = column.Vector{Summary: column.Summary{NoNulls: r.from.definition == 0}, Pending: true}
	return row + r.batchRows, nil
}

func (r *nestedReader) load(v *column.Vector, row int64, rows int) (int64, error) {
	for _, l := range r.leaves {
		if row > r.row {
			if err := l.skipRows(row - r.row); err != nil {
				return row, err
			}
		}
	}
	nulls, anyNull := sized[bool](&r.nulls, rows), false
	*v = column.Vector{Strings: column.Strings{Starts: sized[uint32](&r.starts, rows), Ends: sized[uint32](&r.ends, rows)}}
	r.builder.Reset(r.builder.Bytes[:0])
	r.row, r.items = row, 0
	for i := range rows {
		v.Strings.Starts[i] = uint32(len(r.builder.Bytes))
		present, err := r.add(&r.part, 0)
		if err != nil {
			return r.row, err
		}
		nulls[i], anyNull, v.Strings.Ends[i] = !present, anyNull || !present, uint32(len(r.builder.Bytes))
		r.row++
	}
	if v.Strings.Data = r.builder.Bytes; anyNull {
		v.Nulls = nulls
	}
	return r.row, nil
}

// add gives the builder the next value of a part, unless it is NULL. That value's first
// entry in each leaf must have the given repetition level.
func (r *nestedReader) add(p *part, repetition uint8) (present bool, err error) {
	if p.from == nil {
		return false, nil
	}
	at, err := p.leaves[0].peek()
	switch defined := p.from.definition; {
	case err != nil:
		return false, err
	case at.repetition != repetition:
		return false, errBadLevels
	case r.size() > maxNestedBytes:
		return false, fmt.Errorf("this value and its neighbours take over %d MiB", maxNestedBytes>>20)
	case p.from.optional && at.definition == defined-1, p == &r.part && at.definition < defined: // or a struct around it is NULL
		if !p.field.NotNull {
			return false, p.pass(at)
		} else if p == &r.part {
			return false, errNull
		}
		return false, errors.New("a map has a NULL key")
	case at.definition < defined, at.definition > defined && p.children == nil:
		return false, errBadLevels
	case p.children == nil:
		p.leaf.addValue(&r.builder)
		return true, nil
	}
	r.builder.Open()
	switch {
	case p.from.nesting == value.Struct:
		for i := 0; i < len(p.children) && err == nil; i++ {
			if child := &p.children[i]; child.hasValue(repetition) {
				child.leaf.addValue(&r.builder)
			} else {
				err = r.addItem(child, repetition)
			}
		}
	case at.definition == p.from.definition:
		err = p.pass(at) // an empty list
	default:
		err = r.addElements(p, repetition)
	}
	if err == nil {
		r.builder.Close()
	}
	return true, err
}

func (r *nestedReader) size() int { return len(r.builder.Bytes) + itemBytes*r.items }

// hasValue reports whether p is a leaf whose next entry is at hand, and a value. It spares
// the usual item the checks of add.
func (p *part) hasValue(repetition uint8) bool {
	l := p.leaf
	return l != nil && l.entry < len(l.definitions) && l.definitions[l.entry] == p.from.definition && l.repetitions[l.entry] == repetition
}

func (r *nestedReader) addItem(p *part, repetition uint8) error {
	present, err := r.add(p, repetition)
	if !present {
		r.builder.Null()
	}
	return err
}

func (r *nestedReader) addElements(list *part, repetition uint8) error {
	for first := list.leaves[0]; ; r.items++ {
		if element := &list.children[0]; element.hasValue(repetition) && r.size() <= maxNestedBytes {
			first.addValue(&r.builder)
		} else if err := r.addItem(element, repetition); err != nil {
			return err
		}
		repetition = list.from.repetition + 1
		if first.entry == len(first.definitions) {
			if more, err := first.more(); err != nil || !more {
				return err
			}
		}
		if first.repetitions[first.entry] < repetition {
			return nil
		}
	}
}

// pass takes from each leaf the entry that stands for a NULL or an empty list.
func (p *part) pass(want levels) error {
	for _, l := range p.leaves {
		if at, err := l.peek(); err != nil {
			return err
		} else if at != want {
			return errBadLevels
		}
		l.entry++
	}
	return nil
}

func (r *nestedReader) release() {
	for _, l := range r.leaves {
		l.release()
	}
	r.nulls.release()
	r.starts.release()
	r.ends.release()
}
