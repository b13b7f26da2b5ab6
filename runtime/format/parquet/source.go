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

type source struct {
	fields     []table.Field
	partitions []partition
}

func (s source) Partitions() int { return len(s.partitions) }

func (s source) EstimateRows() int64 {
	var rows int64
	for i := range s.partitions {
		rows += s.partitions[i].rows
	}
	return rows
}

func (s source) Read(partition int, numbers []int) (table.Reader, error) {
	p := &s.partitions[partition]
	r := &reader{path: p.file.Path, runs: p.runs}
	elements := &elementReader{reader: r, leaves: new(listLeaves)}
	for _, number := range numbers {
		part := table.PartOf(s.fields, number)
		c, list := p.conversions[part.Root].follow(part)
		switch {
		case part.Unsupported != "":
			return nil, fmt.Errorf("%s: column %q: type %s is not supported", r.path, part.Name, part.Unsupported)
		case part.Repeats() && c.from == nil: // it has no leaf to count the elements by
			return table.WithParts(s, s.fields).Read(partition, numbers)
		case part.Repeats():
			elements.addLeaf(c, list)
		default:
			if part.Path == nil && c.from != nil {
				part.Name = c.from.name
			}
			elements.outputs = append(elements.outputs, elementColumn{column: len(r.columns)})
			r.columns, r.names = append(r.columns, newColumnReader(c)), append(r.names, part.Name)
		}
	}
	var result table.Reader = r
	if list := elements.leaves.list; list != nil {
		r.columns, r.names, result = append(r.columns, elements.leaves), append(r.names, list.name), elements
		elements.parents, elements.elements = make([]uint16, leafEntries), column.Batch{Columns: make([]column.Vector, len(numbers)), Load: elements.loadRepeated}
	}
	if r.batch.Columns = make([]column.Vector, len(r.columns)); len(r.columns) > 0 {
		r.batch.Load = r.load
		var err error
		if r.file, err = p.file.Open(); err != nil {
			return nil, err
		}
	}
	return result, nil
}
