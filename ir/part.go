package ir

import "github.com/rddc/rddc/runtime/table"

// Part returns what the scan's column i holds: a field of its table, or a part of one.
func (s *Scan) Part(i int) table.Part { return table.PartOf(s.Table.Fields, s.Fields[i]) }

// Repeating returns the columns that lie in the elements of a list. With any, the scan
// gives a row for each element.
func (s *Scan) Repeating() (columns []*Column) {
	for i, c := range s.Cols {
		if s.Part(i).Repeats() {
			columns = append(columns, c)
		}
	}
	return columns
}

// ExtractedField reports whether e is [FieldOf] some struct, and gives its arguments.
func ExtractedField(e Expr) (from Expr, index int, ok bool) {
	call, ok := withoutPlumbing(e).(*Call)
	if !ok || call.Func.Name != "struct_extract" {
		return nil, 0, false
	}
	from, index = call.Args[0], call.Static[0].(int)
	return from, index, Equal(e, FieldOf(from, index))
}
