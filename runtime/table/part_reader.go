package table

import (
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/value"
)

// WithParts lets a source that reads only whole fields be asked for their parts. It takes
// them out of each value, and so defines what a PartFormat must give.
func WithParts(source Source, fields []Field) Source {
	if !slices.ContainsFunc(fields, func(f Field) bool { return f.Type.IsNested() }) {
		return source
	}
	return wholeFields{source, fields}
}

type wholeFields struct {
	Source
	fields []Field
}

func (s wholeFields) Read(partition int, numbers []int) (_ Reader, err error) {
	if len(numbers) == 0 || slices.Max(numbers) < len(s.fields) {
		return s.Source.Read(partition, numbers)
	}
	r := &partReader{batch: column.Batch{Columns: make([]column.Vector, len(numbers))}}
	var roots []int
	for _, number := range numbers {
		p := PartOf(s.fields, number)
		if !slices.Contains(roots, p.Root) {
			roots = append(roots, p.Root)
		}
		p.Root = slices.Index(roots, p.Root)
		if at := slices.Index(p.Path, Elements); at >= 0 {
			r.list = &Part{Root: p.Root, Path: p.Path[:at]}
		}
		r.parts = append(r.parts, partColumn{Part: p})
	}
	if r.Reader, err = s.Source.Read(partition, roots); err != nil {
		return nil, err
	}
	return r, nil
}

// A partReader has parts whose Root is a column of the whole batch.
type partReader struct {
	Reader
	parts []partColumn
	list  *Part // whose elements are the rows, if any

	whole        *column.Batch
	row, element int // the next of whole, and of that row's list
	batch        column.Batch
	rows         []uint16 // of whole, for each row of batch
	elements     []value.Item
}

type partColumn struct {
	Part
	repeater column.Repeater
}

func (r *partReader) Next() (_ *column.Batch, err error) {
	for r.rows, r.elements = r.rows[:0], r.elements[:0]; len(r.rows) == 0; r.chooseRows() {
		if r.whole == nil || r.row == r.whole.Rows {
			r.row = 0
			if r.whole, err = NextLoaded(r.Reader); r.whole == nil {
				return nil, err
			}
		}
	}
	for i := range r.parts {
		r.fill(&r.batch.Columns[i], &r.parts[i])
	}
	r.batch.Rows = len(r.rows)
	return &r.batch, nil
}

func (r *partReader) chooseRows() {
	for r.row < r.whole.Rows && len(r.rows) < column.Window {
		if r.list == nil {
			r.rows, r.row = append(r.rows, uint16(r.row)), r.row+1
		} else if list := r.nested(r.list.Root, r.list.Path, r.row); r.element < list.Len() {
			r.rows, r.elements, r.element = append(r.rows, uint16(r.row)), append(r.elements, list.At(r.element)), r.element+1
		} else {
			r.row, r.element = r.row+1, 0
		}
	}
}

// nested returns a row's list or struct at the end of a path. A NULL one is empty.
func (r *partReader) nested(root int, path []int, row int) value.Nested {
	v := &r.whole.Columns[root]
	if v.Nulls != nil && v.Nulls[row] {
		return ""
	}
	n := value.Nested(v.Strings.At(row))
	for _, step := range path {
		n = n.At(step).Nested()
	}
	return n
}

func (r *partReader) fill(v *column.Vector, p *partColumn) {
	if p.Path == nil {
		*v = p.repeater.Repeat(r.whole.Columns[p.Root], r.rows)
		return
	}
	v.Reset()
	inList := slices.Index(p.Path, Elements)
	for i, row := range r.rows {
		var it value.Item
		if inList < 0 {
			it = r.nested(p.Root, nil, int(row)).At(p.Path[0])
		} else {
			it = r.elements[i]
		}
		for _, step := range p.Path[max(inList, 0)+1:] {
			it = it.Nested().At(step)
		}
		appendItem(v, it, p.Type.Layout())
	}
}

func appendItem(v *column.Vector, it value.Item, layout value.Layout) {
	v.Nulls = append(v.Nulls, it.IsNull())
	switch layout {
	case value.Ints:
		v.Ints = append(v.Ints, orZero(it, value.Item.Int))
	case value.Floats:
		v.Floats = append(v.Floats, orZero(it, value.Item.Float))
	case value.Wides:
		v.Wides = append(v.Wides, orZero(it, value.Item.Wide))
	default:
		v.Strings.Append(orZero(it, value.Item.Text))
	}
}

func orZero[T any](it value.Item, read func(value.Item) T) (v T) {
	if !it.IsNull() {
		v = read(it)
	}
	return v
}
