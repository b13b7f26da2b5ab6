package catalog

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rddc/rddc/ir"
)

// FileName is the file, in a Go package, that a Recorded catalog is kept in.
const FileName = "rddc.stats.json"

const fileVersion = 1

// Recorded is the catalog that knows only what a file says. Since that file is
// committed, it gives the same answers on every machine. The zero value knows nothing.
type Recorded struct {
	formats
	Version int                 `json:"version"`
	Tables  map[string]*profile `json:"tables"` // by name in lower case
}

// Record returns the text of the file that describes the tables as they are now.
// It leaves out those that have no files.
func (l *Live) Record(tables []*ir.Table) ([]byte, error) {
	recorded := Recorded{Version: fileVersion, Tables: map[string]*profile{}}
	for _, t := range tables {
		if t.Format == nil || l.engine.Location(&t.Table) == "" {
			continue
		}
		p, err := l.profile(t)
		if err != nil {
			return nil, err
		}
		recorded.Tables[strings.ToLower(t.Name)] = p
	}
	text, err := json.MarshalIndent(recorded, "", "  ")
	return append(text, '\n'), err
}

// Parse reads what Record wrote.
func Parse(text []byte) (*Recorded, error) {
	recorded := new(Recorded)
	if err := json.Unmarshal(text, recorded); err != nil {
		return nil, err
	}
	if recorded.Version != fileVersion {
		return nil, fmt.Errorf("it has version %d, and this rddc reads version %d", recorded.Version, fileVersion)
	}
	return recorded, nil
}

// Infer gives a table its recorded fields.
func (r *Recorded) Infer(t *ir.Table) error {
	p := r.Tables[strings.ToLower(t.Name)]
	if p == nil || len(p.Columns) == 0 {
		return errors.New(`generate does not read data: declare the columns, or run "rddc analyze" and commit ` + FileName)
	}
	t.Fields = p.fields()
	return nil
}

// Stats returns the recorded statistics of a table, or nil.
func (r *Recorded) Stats(t *ir.Table) *ir.TableStats {
	return r.Tables[strings.ToLower(t.Name)].stats(t)
}
