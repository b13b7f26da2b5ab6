package cell

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/value"
)

// buildSparse converts the cells that are not NULL by themselves, since a tight loop would
// mispredict each NULL, and then moves the values to their rows.
func (b *Builder) buildSparse(p *Parser, v *column.Vector) (bad int) {
	b.present = resize(b.present, b.Len())
	all, present, n := b.Strings, b.present, 0
	for row, null := range mem.Bytes(b.Nulls) {
		present[n] = uint32(row)
		n += int(null ^ 1)
	}
	present, dense := present[:n], &b.strings
	dense.Starts, dense.Ends = resize(dense.Starts, n), resize(dense.Ends, n)
	for i, row := range present {
		dense.Starts[i], dense.Ends[i] = all.Starts[row], all.Ends[row]
	}
	b.Starts, b.Ends = dense.Starts, dense.Ends
	bad = b.buildFixed(p, v)
	b.Strings = all
	for i, refused := range b.Refused {
		b.Refused[i] = int(present[refused])
	}
	if bad >= 0 {
		return int(present[bad])
	}
	switch p.Type.Layout() {
	case value.Floats:
		v.Floats = spread(&b.floats, present, b.Len())
	case value.Wides:
		v.Wides = spread(&b.wides, present, b.Len())
	default:
		v.Ints, v.Min, v.Max = spread(&b.ints, present, b.Len()), min(v.Min, 0), max(v.Max, 0)
	}
	return -1
}

// spread moves values to their places among n, which ascend, and leaves zero at the others.
func spread[T any](values *[]T, places []uint32, n int) []T {
	clear(column.Extend(values, n-len(places)))
	out := *values
	var zero T
	for i := len(places) - 1; i >= 0; i-- {
		v := out[i]
		out[i] = zero
		out[places[i]] = v
	}
	return out
}
