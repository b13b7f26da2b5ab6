package table

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/runtime/storage"
)

// A Query gives the rows of a CACHE TABLE ... AS. Package exec makes them, and runs them.
type Query interface{ Describe() *Derivation }

// A Derivation is what the rows of a Query depend on.
type Derivation struct {
	Origin string   // file:line
	Tables []*Table // beneath it at any depth, other than those of queries, as declared

	// Meaning is a hash of its text, and that of the views and queries beneath it.
	// Build is one of their plans, and of the rddc that made them.
	Meaning, Build string
}

// Describe implements Query.
func (d *Derivation) Describe() *Derivation { return d }

// FirstVersion returns the table as it was declared.
func (t *Table) FirstVersion() *Table {
	if t.First != nil {
		return t.First
	}
	return t
}

// Declaration returns text that has all that decides which rows t has at a location,
// apart from the files there. How it is cached has no part in that.
func (t *Table) Declaration(location string) string {
	var format string
	if t.Format != nil {
		format = t.Format.Name()
	}
	return fmt.Sprintf("%q %q %s %q %#v %t", strings.ToLower(t.Name), storage.Absolute(location), format, t.Options, t.Fields, t.Inferred)
}
