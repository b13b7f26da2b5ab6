// Package scan does for the text formats all that does not depend on their
// syntax: it cuts files into partitions and reads those as typed batches.
package scan

import (
	"sync"

	"github.com/rddc/rddc/runtime/format/internal/cell"
	"github.com/rddc/rddc/runtime/internal/textfile"
	"github.com/rddc/rddc/runtime/table"
)

// A Syntax is how the files of one table are written. Files go by their index.
type Syntax interface {
	// Boundary returns the start of some record in lines, which begin after a
	// line end anywhere in a file. It fails if lines do not prove any start.
	Boundary(file int, lines []byte, last bool) (at int, ok bool)
	// RecordLength returns that of the first of lines, or of its first line if it has no end.
	RecordLength(file int, lines []byte) int
	// NewSplitter returns a Splitter of the given fields, which are distinct.
	NewSplitter(fields []int) Splitter
}

// A Splitter finds the cells of some fields in runs of lines.
type Splitter interface {
	// Split takes in whole records from the start of lines, and returns how many
	// rows and bytes they make. Last says that no more lines will follow, and
	// then some bytes must be used.
	Split(file int, lines []byte, last bool) (rows, used int, fault *textfile.Fault)
	// Cells sets c to those rows' cells of the splitter's field i. It may rewrite
	// them in place, and so is called once for each field.
	Cells(i int, c *cell.Cells)
	// Start returns where one of those rows begins.
	Start(row int) int
	// Release ends the splitter's life.
	Release()
}

// A File is a file of a table.
type File struct {
	textfile.File
	Start       int64 // of the first record
	Conventions cell.Conventions
}

// Sizes are in bytes. Tests shrink them to put a boundary at every offset.
type Sizes struct {
	Partition int64 // or 0, for a partition to each file
	Batch     int
}

// DefaultSizes keeps a batch's text, index and values within an L2 cache.
var DefaultSizes = Sizes{Partition: 8 << 20, Batch: 128 << 10}

// A Table is a table of text files, before it is partitioned.
type Table struct {
	Name     string
	Fields   []table.Field
	Inferred bool
	Files    []File
	Syntax   Syntax
	Sizes    Sizes

	skipsBad bool
	rejects  string
	log      *table.SkipLog

	spellings sync.Map // of fileField to cell.Spelling
}
