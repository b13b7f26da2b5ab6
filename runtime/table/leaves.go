package table

import "github.com/rddc/rddc/runtime/value"

// Splits reports whether a part of this type can be read as its fields.
func Splits(t value.Type) bool { return t.Kind == value.Struct && !t.IsTuple() }

// Leaves returns, in order, the numbers of the parts that lie only in structs and do not split
// any further. These are the parts that a cached table can be asked for.
func (t *Table) Leaves() (leaves []int) {
	var add func(number int, of value.Type)
	add = func(number int, of value.Type) {
		for i, inner := range of.Fields() {
			if part := PartIn(t.Fields, number, i); Splits(inner.Type) {
				add(part, inner.Type)
			} else {
				leaves = append(leaves, part)
			}
		}
	}
	for i, field := range t.Fields {
		if field.Unsupported == "" && Splits(field.Type) {
			add(i, field.Type)
		}
	}
	return leaves
}
