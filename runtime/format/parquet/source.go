package parquet

import (
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
)

const (
	// Neighbouring row groups share a partition while it stays within both of these.
	mergedRows  = 1 << 16
	mergedBytes = 8 << 20

	// A large row group is cut into runs of at least one of these, so that all workers
	// share it. The pages at a cut are decompressed twice, so a run must have several.
	runRows  = 1 << 19
	runBytes = 32 << 20
	runPages = 4
	maxRuns  = 256

	// To find its first row in a nested column, a run must decode all rows before it.
	maxNestedRuns = 4
)

// A run is some neighbouring rows of a row group.
type run struct {
	group          *rowGroup
	firstRow, rows int64 // in the file
}

// A partition is some runs of one file.
type partition struct {
	file        table.File
	conversions []conversion // by the table's fields
	runs        []run
	rows, bytes int64
}

func split(f *footer, conversions []conversion) []partition {
	var parts []partition
	mostRuns := int64(maxRuns)
	if slices.ContainsFunc(conversions, func(c conversion) bool { return c.parts != nil }) {
		mostRuns = maxNestedRuns
	}
	for i := range f.groups {
		g := &f.groups[i]
		runs, groupBytes := min(g.runs(), mostRuns), g.bytes()
		for k := range runs {
			from, to, bytes := g.rows*k/runs, g.rows*(k+1)/runs, groupBytes/runs
			if n := len(parts); n == 0 || parts[n-1].rows+to-from > mergedRows || parts[n-1].bytes+bytes > mergedBytes {
				parts = append(parts, partition{file: f.file, conversions: conversions})
			}
			p := &parts[len(parts)-1]
			p.runs = append(p.runs, run{g, g.firstRow + from, to - from})
			p.rows += to - from
			p.bytes += bytes
		}
	}
	return parts
}

// runs returns into how many runs g is cut.
func (g *rowGroup) runs() int64 {
	var pages int64
	for i := range g.chunks {
		pages = max(pages, g.chunks[i].leastPages())
	}
	return max(1, min(max(g.rows/runRows, g.bytes()/runBytes), pages/runPages, g.rows))
}

type source []partition

func (s source) Partitions() int { return len(s) }

func (s source) EstimateRows() int64 {
	var rows int64
	for i := range s {
		rows += s[i].rows
	}
	return rows
}

func (s source) Read(partition int, fields []int) (table.Reader, error) {
	p := &s[partition]
	r := &reader{path: p.file.Path, runs: p.runs, columns: make([]columnReader, len(fields)), names: make([]string, len(fields))}
	r.batch.Columns = make([]column.Vector, len(fields))
	for i, field := range fields {
		c := &p.conversions[field]
		if c.field.Unsupported != "" {
			return nil, fmt.Errorf("%s: column %q: type %s is not supported", r.path, c.field.Name, c.field.Unsupported)
		}
		if r.columns[i] = newColumnReader(c); c.from != nil {
			r.names[i] = c.from.name
		}
	}
	if len(fields) > 0 {
		r.batch.Load = r.load
		var err error
		if r.file, err = p.file.Open(); err != nil {
			return nil, err
		}
	}
	return r, nil
}
