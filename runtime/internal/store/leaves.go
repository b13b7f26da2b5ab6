package store

import (
	"slices"

	"github.com/rddc/rddc/runtime/table"
)

// The store keeps the leaves of a table's structs as further columns, so that a query which
// reads one gets its encoding and its summaries. The structs stay whole too.

// withLeaves returns the table as it is stored, and the number of the part in each of its columns.
func withLeaves(t *table.Table) (stored *table.Table, parts []int) {
	stored = &table.Table{Name: t.Name, Fields: slices.Clip(t.Fields), DistributeBy: t.DistributeBy, SortBy: t.SortBy}
	for field := range t.Fields {
		parts = append(parts, field)
	}
	for _, leaf := range t.Leaves() {
		stored.Fields, parts = append(stored.Fields, table.PartOf(t.Fields, leaf).Field), append(parts, leaf)
	}
	return stored, parts
}

// A leafSource gives a table's rows by the columns of its stored form.
type leafSource struct {
	table.Source
	parts []int
}

func (s leafSource) Read(partition int, columns []int) (table.Reader, error) {
	parts := make([]int, len(columns))
	for i, column := range columns {
		parts[i] = s.parts[column]
	}
	return s.Source.Read(partition, parts)
}
