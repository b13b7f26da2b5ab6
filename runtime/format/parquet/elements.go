package parquet

import (
	"bytes"
	"io"
	"math"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/key"
)

// An elementReader gives a row for each element of a list. The scalars in the elements are
// the values of their leaves as they are, and the other columns repeat those of the rows.
type elementReader struct {
	*reader // of the other columns, and last of the leaves
	leaves  *listLeaves
	outputs []elementColumn

	elements column.Batch
	parents  []uint16 // for each element, its row in the reader's batch
	begun    int      // how many of that batch's rows have been
}

type elementColumn struct {
	leaf *leafReader // or nil

	column   int // of the reader
	repeater column.Repeater
}

// listLeaves are those that are read of one list. As a columnReader, they only follow
// the reader from one row group to the next.
type listLeaves struct {
	list *fileColumn
	all  []*leafReader
	row  int64 // in the file: the first of those that no batch has had
}

func (l *listLeaves) start(in io.ReaderAt, g *rowGroup) column.Summary {
	for _, leaf := range l.all {
		leaf.startChunk(in, g)
	}
	l.row = g.firstRow
	return column.Summary{}
}

func (l *listLeaves) chunks(all []*chunk) []*chunk {
	for _, leaf := range l.all {
		all = append(all, leaf.chunk)
	}
	return all
}

func (*listLeaves) describe(*column.Vector, int64) (int64, error)  { return math.MaxInt64, nil }
func (*listLeaves) load(*column.Vector, int64, int) (int64, error) { return 0, nil }

func (l *listLeaves) release() {
	for _, leaf := range l.all {
		leaf.release()
	}
}

func (r *elementReader) addLeaf(c *conversion, list *fileColumn) {
	leaf := &leafReader{pageDecoder: pageDecoder{conversion: c}}
	r.leaves.list, r.leaves.all, r.outputs = list, append(r.leaves.all, leaf), append(r.outputs, elementColumn{leaf: leaf})
}

func (r *elementReader) Next() (*column.Batch, error) {
	if r.err != nil {
		return nil, r.err
	}
	for r.batch.Ahead, r.elements.Rows = r.elements.Ahead, 0; r.elements.Rows == 0; {
		more, err := r.take()
		if err != nil {
			return nil, r.fail(len(r.columns)-1, r.row+int64(max(r.begun-1, 0)), err)
		}
		if more {
			continue
		}
		if batch, err := r.reader.Next(); batch == nil {
			return nil, err
		}
		if r.begun, r.elements.Ahead = 0, r.batch.Ahead; r.announced {
			break
		}
	}
	for i, c := range r.outputs {
		if c.leaf == nil {
			r.elements.Columns[i] = column.Vector{Summary: r.batch.Columns[c.column].Summary, Pending: true}
		} else if r.announced {
			r.elements.Columns[i] = column.Vector{Pending: true}
		}
	}
	return &r.elements, nil
}

// take reads some entries of the batch's rows, if any are left.
func (r *elementReader) take() (more bool, err error) {
	if r.batch.Rows == 0 {
		return false, nil
	}
	n, behind := leafEntries, r.row-r.leaves.row
	for _, l := range r.leaves.all {
		if behind > 0 {
			err = l.skipRows(behind)
		}
		if err == nil {
			_, err = l.more()
		}
		if n = min(n, len(l.definitions)-l.entry); err != nil {
			return false, err
		}
	}
	r.leaves.row = r.row + int64(r.batch.Rows)
	first := r.leaves.all[0]
	repetitions := first.repetitions[first.entry:][:n]
	switch {
	case n == 0 && r.begun < r.batch.Rows:
		return false, errPagesEnd
	case n > 0 && r.begun == 0 && repetitions[0] != 0:
		return false, errBadLevels
	}
	repetitions = repetitions[:r.findParents(repetitions, first.definitions[first.entry:])]
	for i, c := range r.outputs {
		if c.leaf != nil && !c.leaf.takeElements(&r.elements.Columns[i], repetitions, r.elements.Rows, r.leaves.list.definition) {
			return false, errBadLevels
		}
	}
	return len(repetitions) > 0, nil
}

// findParents counts the elements among some entries, and returns how many of the
// entries belong to the batch.
func (r *elementReader) findParents(repetitions, definitions []uint8) (taken int) {
	row, elements, empty := r.begun-1, 0, r.leaves.list.definition
	parents, definitions, last := r.parents[:len(repetitions)], definitions[:len(repetitions)], r.batch.Rows-1
	for ; taken < len(repetitions); taken++ {
		if row += int(repetitions[taken] ^ 1); row > last {
			break
		}
		parents[elements] = uint16(row)
		elements += int(key.Bool(definitions[taken] > empty))
	}
	r.begun, r.elements.Rows = min(row, last)+1, elements
	return taken
}

// takeElements sets v to the elements among the next entries, which are those defined beyond
// an empty list. It fails unless they have the given levels and number, as in another leaf.
func (l *leafReader) takeElements(v *column.Vector, repetitions []uint8, elements int, empty uint8) bool {
	definitions, highest := l.definitions[l.entry:][:len(repetitions)], l.conversion.from.definition
	present := bytes.Count(definitions, []byte{highest})
	if !bytes.Equal(l.repetitions[l.entry:][:len(repetitions)], repetitions) {
		return false
	}
	if *v = (column.Vector{}); present > 0 {
		*v = l.values.Slice(l.value, l.value+present)
	}
	if l.entry, l.value = l.entry+len(definitions), l.value+present; present == elements {
		return true
	}
	nulls := sized[bool](&l.nullSpace, len(definitions))[:0]
	for _, definition := range definitions {
		if definition > empty {
			nulls = append(nulls, definition != highest)
		}
	}
	switch v.Nulls = nulls; {
	case v.Encoding == column.Plain:
		fillNulls(v, l.conversion.field.Type.Layout(), nulls, &l.filled, &l.filledEnds)
	case v.Codes.U8 != nil:
		v.Codes.U8 = spread(&l.filled, v.Codes.U8, nulls)
	case v.Codes.U16 != nil:
		v.Codes.U16 = spread(&l.filled, v.Codes.U16, nulls)
	default:
		v.Codes.U32 = spread(&l.filled, v.Codes.U32, nulls)
	}
	return len(nulls) == elements
}

func (r *elementReader) loadRepeated(i int) error {
	c := &r.outputs[i]
	if r.announced {
		return r.err
	}
	v := &r.batch.Columns[c.column]
	if v.Pending {
		if err := r.load(c.column); err != nil {
			return err
		}
		v.Pending = false
	}
	r.elements.Columns[i] = c.repeater.Repeat(*v, r.parents[:r.elements.Rows])
	return nil
}
