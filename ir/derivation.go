package ir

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
