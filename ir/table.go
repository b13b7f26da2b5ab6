package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// A Table is a declared table, or a file that a query names in place.
type Table struct {
	table.Table

	First   *Table      // if this is the table as a later CACHE or UNCACHE has left it
	Derived *Derivation // if it is the result of a query

	// Analyse, if set, returns the table's statistics or nil. It may have to read the
	// data, so it is called only for a query with a choice to make.
	Analyse func() *TableStats
}

// Stats returns what is known of the table, or nil.
func (t *Table) Stats() *TableStats {
	if t.Analyse == nil {
		return nil
	}
	return t.Analyse()
}

// TableStats are hints for the optimiser. They affect speed alone.
type TableStats struct {
	Rows   float64
	Fields []FieldStats // parallel to the table's fields
}

// FieldStats describe one field. The zero value says that nothing is known.
type FieldStats struct {
	Distinct float64
	Nulls    float64 // the share of rows that are NULL
	Min, Max float64 // of unscaled values, for the Ints and Floats layouts
	Ascends  bool    // integers with no NULL, which never fall from one row to the next
}

// A Derivation is the query of a CACHE TABLE ... AS.
type Derivation struct {
	Query *Query
	Views []string // the statement of each view that it reads, in order of use

	// The compiler sets these if the table is needed. See table.Derivation.
	Program        *Program
	Roots          []*Table
	Meaning, Build string
}

// FirstVersion returns the table as it was declared.
func (t *Table) FirstVersion() *Table {
	if t.First != nil {
		return t.First
	}
	return t
}

// Sources returns some tables, and all that they are versions of or are made from.
func Sources(tables ...*Table) (all []*Table) {
	seen := map[*Table]bool{}
	for tables = slices.Clone(tables); len(tables) > 0; tables = tables[1:] {
		if t := tables[0]; t != nil && !seen[t] {
			if seen[t], all, tables = true, append(all, t), append(tables, t.First); t.Derived != nil {
				tables = append(tables, t.Derived.Query.Tables...)
			}
		}
	}
	return all
}

// Beneath returns the Sources of the wanted tables, in the order of a script's.
func Beneath(all []*Table, wanted ...*Table) []*Table {
	needed := map[*Table]bool{}
	for _, t := range Sources(wanted...) {
		needed[t] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(t *Table) bool { return !needed[t] })
}

// Below these, reading a table by ranges of keys gains nothing.
const leastRangedRows, leastRangedKeys = 1 << 19, 1 << 10

// Ascending returns a column of integers in whose order a cached table likely lies, or nil.
func (s *Scan) Ascending() (found *Column) {
	t := s.Table
	if !t.Cached || len(t.DistributeBy) > 0 {
		return nil
	}
	if len(t.SortBy) > 0 {
		if i := slices.Index(s.Fields, t.SortBy[0].Field); i >= 0 && !t.SortBy[0].Descending && s.Cols[i].T.Layout() == value.Ints {
			return s.Cols[i]
		}
		return nil
	}
	stats, most := t.Stats(), float64(leastRangedKeys)
	for i, field := range s.Fields {
		if stats != nil && stats.Rows >= leastRangedRows && field < len(stats.Fields) && stats.Fields[field].Ascends && stats.Fields[field].Distinct > most {
			found, most = s.Cols[i], stats.Fields[field].Distinct
		}
	}
	return found
}
