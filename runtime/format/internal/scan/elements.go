package scan

import "github.com/rddc/rddc/runtime/column"

// An Unnester is a Splitter that reads parts. The cells of those that lie in a list are one
// for each element.
type Unnester interface {
	// Parents returns the row of each element.
	Parents() []uint16
}

// nextElements is Next for a scan that gives a row for each element of a list.
func (r *reader) nextElements() (*column.Batch, error) {
	for r.given == len(r.parents) {
		if rows, err := r.nextRows(); rows == 0 {
			return nil, err
		}
		r.parents, r.given = r.splitter.(Unnester).Parents(), 0
	}
	from, to := r.given, min(r.given+column.MaxBatchRows, len(r.parents))
	for i, c := range r.outputs {
		if c.Repeats() {
			r.batch.Columns[i] = c.vector.Slice(from, to)
		} else {
			r.batch.Columns[i] = c.repeater.Repeat(c.vector, r.parents[from:to])
		}
	}
	r.batch.Rows, r.given = to-from, to
	return &r.batch, nil
}
