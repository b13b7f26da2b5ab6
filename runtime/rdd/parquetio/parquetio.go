// Package parquetio reads and writes datasets of structs as Parquet.
//
// A struct's exported fields are its columns. One is named by its rdd tag, or else by
// its json tag, or else by its own name; reading ignores case and underscores.
//
//	type Trip struct {
//		ID    int64
//		Day   time.Time    `rdd:",date"`
//		Total *rdd.Decimal `rdd:"fare,decimal(12,2)"`
//	}
package parquetio

import (
	"fmt"

	"github.com/rddc/rddc/runtime/format/parquet"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
	"github.com/rddc/rddc/runtime/rdd/internal/record"
	"github.com/rddc/rddc/runtime/value"
)

// An Option is one of SQL's: of a table when reading, and of COPY when saving.
type Option = files.Option

// With returns an option, such as With("compression", "zstd") or With("partition_by", "day").
func With(name, value string) Option { return files.With(name, value) }

// Read returns the rows of a file, a folder or a glob. It reads only T's columns.
func Read[T any](c *rdd.Ctx, location string, options ...Option) rdd.Dataset[T] {
	return files.Read[T](c, files.Input{Format: parquet.Format, Location: location, Options: files.Options(options), Typed: true})
}

// Save writes the rows. It makes one file if the path ends in .parquet, and otherwise a
// folder with a file for each partition. The output replaces an earlier one, and
// appears whole or not at all.
//
// An rdd.Decimal with no decimal(p,s) in its tag is written as a DECIMAL(38,18).
func Save[T any](d rdd.Dataset[T], path string, options ...Option) error {
	return files.SaveStructs(d, path, parquet.Output, options, func(c *record.Column) error {
		if c.AnyScale {
			c.Type = value.DecimalOf(value.MaxDigits, 18)
		}
		if c.Type.Kind == value.Interval {
			return fmt.Errorf("field %s: Parquet's intervals hold neither microseconds nor signs; save its parts", c.GoName)
		}
		return nil
	})
}
