package sql

import (
	"fmt"

	"github.com/rddc/rddc/ir"
)

// A Fingerprinter is a Catalog that can tell whether a table's files have changed.
type Fingerprinter interface {
	// Fingerprint returns a text that changes when they do.
	Fingerprint(t *ir.Table) string
}

// checkSnapshots fails if a query reads a table that CREATE TABLE ... AS made from files
// which anybody has changed since. Its rows would else change with them.
func (s *Session) checkSnapshots(tables []*ir.Table, catalog Catalog) error {
	files, ok := catalog.(Fingerprinter)
	for _, t := range tables {
		if !ok || !s.script.snapshots[t] {
			continue
		}
		var now string
		for _, source := range ir.Beneath(s.script.Tables, t) {
			now += files.Fingerprint(source) + "\n"
		}
		if then, known := s.madeFrom[t]; !known {
			s.madeFrom[t] = now
		} else if then != now {
			return fmt.Errorf("table %q was made from files that have changed since; make it again, keep its rows with COPY, "+
				"or use CACHE TABLE ... AS, which follows its sources", t.Name)
		}
	}
	return nil
}
