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
	"io"
	"iter"

	"github.com/rddc/rddc/runtime/format/parquet"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/files"
	"github.com/rddc/rddc/runtime/rdd/internal/record"
	"github.com/rddc/rddc/runtime/value"
)

// Read returns the rows of a file, a folder or a glob. It reads only T's columns.
func Read[T any](c *rdd.Ctx, location string) rdd.Dataset[T] {
	return files.Read[T](c, files.Input{Format: parquet.Format, Location: location, Typed: true})
}

// Save writes the rows. It makes one file if the path ends in .parquet, and otherwise a
// folder with a file for each partition. The output replaces an earlier one, and
// appears whole or not at all.
//
// An rdd.Decimal with no decimal(p,s) in its tag is written as a DECIMAL(38,18).
func Save[T any](d rdd.Dataset[T], path string) error {
	columns, err := record.Columns[T]()
	for i, c := range columns {
		switch {
		case c.AnyScale:
			columns[i].Type = value.DecimalOf(value.MaxDigits, 18)
		case c.Type.Kind == value.Interval:
			err = fmt.Errorf("field %s: Parquet's intervals hold neither microseconds nor signs; save its parts", c.GoName)
		}
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	schema := schemaOf(columns)
	write := func(to io.Writer, batches iter.Seq[[]T]) error {
		w := newWriter(to, schema, columns)
		if err := files.ByColumns(batches, columns, w.write); err != nil {
			return err
		}
		return w.close()
	}
	return files.Save(d, path, files.Encoding[T]{Extension: ".parquet", Write: write, Join: join})
}
