package table

import "github.com/rddc/rddc/runtime/column"

// An OutputFormat writes one kind of file. It is apart from the Format of the same name,
// so that a job links only the half that it uses.
//
// A file is a header, any number of segments, and a footer. Tasks encode segments side by
// side, not knowing in which file or at which offset they will lie. That is how one file
// is written by all cores and in order, and how files are cut at a given size.
type OutputFormat interface {
	// Name is the word after FORMAT.
	Name() string
	// Encoding refuses options and fields that it cannot write. The compiler calls it too.
	Encoding(fields []Field, options Options) (Encoding, error)
}

// An Encoding is how rows of some fields become files. It is safe for concurrent use.
type Encoding interface {
	// Extension ends the name of each file in a folder, as in ".csv.gz".
	Extension() string
	NewEncoder() Encoder
	// Header begins every file.
	Header() []byte
	// Footer ends a file of the given segments, which have their Offset and no Data.
	// A file with no rows has none.
	Footer(segments []Segment) ([]byte, error)
}

// An Encoder makes segments, one after another. It must give the same bytes for the same
// calls. It is reused by later tasks, so it should keep its buffers.
type Encoder interface {
	// Write adds a batch of Plain vectors, from one row to a window of them, to the open
	// segment. It must copy what it keeps. A NULL row's value is zero or empty.
	Write(batch *column.Batch) error
	// Size estimates the bytes that the open segment will take in a file.
	Size() int
	// Full reports whether the open segment is as large as the format likes them, or takes
	// more than so many bytes of memory.
	Full(memory int) bool
	// Flush ends the open segment, which has rows, and appends its bytes to data.
	Flush(data []byte) (Segment, error)
}

// A Segment is some rows in their encoded form, such as a Parquet row group.
type Segment struct {
	Data []byte
	Rows int
	// Index is what Footer needs to know. Any offsets in it count from the segment's start.
	Index any
	// Offset is where the segment lies in its file.
	Offset int64
}
