package sql

import "github.com/rddc/rddc/ir"

// A Fingerprinter is a Catalog that can tell whether a table's files have changed.
type Fingerprinter interface {
	// Fingerprint returns a text that changes when they do.
	Fingerprint(t *ir.Table) string
}

const snapshotHint = "keep its rows with COPY, or use CACHE TABLE ... AS, which follows its sources"

// changedSnapshot returns any of the tables that CREATE TABLE ... AS made from files which
// anybody has changed since. It must not be read, or its rows would change with them.
func (s *Session) changedSnapshot(tables []*ir.Table, catalog Catalog) *ir.Table {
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
			return t
		}
	}
	return nil
}
