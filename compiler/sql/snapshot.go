package sql

import (
	"fmt"
	"slices"

	"github.com/rddc/rddc/ir"
)

// A snapshot is a table that CREATE TABLE ... AS made. It has no rows but those that its query
// gives now, so it must not be read once its files have changed. A script knows when it changes
// them itself. A session lasts so long that others may too, so it also looks at the files.

const snapshotHint = "keep its rows with COPY, or use CACHE TABLE ... AS, which follows its sources"

// outdateSnapshots ends the snapshots of the tables that a statement changes, and all that is made from those.
func (s *script) outdateSnapshots(changes func(*ir.Table) bool, statement ir.Position) {
	outdated := func(t *ir.Table) bool { return s.snapshots[t] && dependsOn(t, changes) }
	for _, versions := range s.declared {
		for _, d := range versions {
			if d.outdated == "" && slices.ContainsFunc(d.tables(), func(t *ir.Table) bool { return dependsOn(t, outdated) }) {
				d.outdated = fmt.Sprintf("table %q was made from files that the statement at %s has changed since", d.name, statement)
			}
		}
	}
}

// dependsOn reports whether t, or a table beneath it, passes the test.
func dependsOn(t *ir.Table, test func(*ir.Table) bool) bool {
	return slices.ContainsFunc(ir.Sources(t), test)
}

// A Fingerprinter is a Catalog that can tell whether a table's files have changed.
type Fingerprinter interface {
	// Fingerprint returns a text that changes when they do.
	Fingerprint(t *ir.Table) string
}

// changedSnapshot returns any of the tables that is a snapshot of files which anybody has changed since.
func (s *Session) changedSnapshot(tables []*ir.Table, catalog Catalog) *ir.Table {
	files, ok := catalog.(Fingerprinter)
	for _, t := range tables {
		if !ok || !s.script.snapshots[t] {
			continue
		}
		var now string
		for _, source := range ir.Sources(t) {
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
