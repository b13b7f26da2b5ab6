// Package jsonio reads and writes datasets of structs as JSON Lines. A struct's fields are
// its columns, as in package csvio.
package jsonio

import (
	_ "github.com/rddc/rddc/runtime/format/charset" // options are known only as the job runs
	"github.com/rddc/rddc/runtime/format/jsonl"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
)

// An Option is one of SQL's: of a table when reading, and of COPY when saving.
type Option = files.Option

// With returns an option, such as With("on_error", "skip") or With("compression", "gzip").
func With(name, value string) Option { return files.With(name, value) }

// Read returns the rows of a file, a folder or a glob. It converts only T's columns.
func Read[T any](c *rdd.Ctx, location string, options ...Option) rdd.Dataset[T] {
	return files.Read[T](c, files.Input{Format: jsonl.Format, Location: location, Options: files.Options(options), Keyed: true})
}

// Save writes an object for each row. It makes one file if the path ends in .jsonl, and
// otherwise a folder with a file for each partition. The output replaces an earlier one,
// and appears whole or not at all.
func Save[T any](d rdd.Dataset[T], path string, options ...Option) error {
	return files.SaveStructs(d, path, jsonl.Output, options, nil)
}
