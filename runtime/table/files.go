package table

import (
	"context"

	"github.com/rddc/rddc/runtime/storage"
)

// A File is one input file of a table.
type File = storage.File

// An OpenFile is read at any offset, by many goroutines at once.
type OpenFile = storage.Reader

// List returns the files at a location, for callers that have no engine.
func List(location string) ([]File, error) {
	return storage.Systems{}.List(context.Background(), location)
}
