// Package csvio reads and writes datasets of structs as CSV.
//
// A struct's exported fields are its columns. One is named by its rdd tag, or else by
// its json tag, or else by its own name; reading ignores case and underscores.
//
//	type Visit struct {
//		IP      string
//		Day     time.Time             `rdd:",date"`
//		Revenue rdd.Null[rdd.Decimal] `rdd:"ad_revenue,decimal(12,2)"`
//		Seen    bool                  `rdd:"-"`
//	}
package csvio

import (
	_ "github.com/rddc/rddc/runtime/format/charset" // options are known only as the job runs
	"github.com/rddc/rddc/runtime/format/csv"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
)

// An Option is one of SQL's: of a table when reading, and of COPY when saving.
type Option = files.Option

// With returns an option, such as With("delimiter", ";") or With("partition_by", "day, country").
func With(name, value string) Option { return files.With(name, value) }

// Read returns the rows of a file, a folder or a glob. It parses only T's columns.
func Read[T any](c *rdd.Ctx, location string, options ...Option) rdd.Dataset[T] {
	// Guessing at empty rows and titles could drop rows that Save wrote.
	given := files.Options(append([]Option{With("keep_empty_rows", "true"), With("skip", "0")}, options...))
	return files.Read[T](c, files.Input{Format: csv.Format, Location: location, Options: given})
}

// Save writes the rows under a header, as a job prints them. It makes one file if the
// path ends in .csv, and otherwise a folder with a file for each partition. The output
// replaces an earlier one, and appears whole or not at all.
func Save[T any](d rdd.Dataset[T], path string, options ...Option) error {
	return files.SaveStructs(d, path, csv.Output, options, nil)
}
