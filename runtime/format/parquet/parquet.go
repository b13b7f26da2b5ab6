// Package parquet reads Parquet files into column batches, a page at a time, and writes them.
//
// Dictionary pages stay dictionaries, and plain pages are used where they lie
// whenever their bytes already have the column's layout. Nothing in a file is
// trusted: each size is checked against the bytes at hand before it is used.
package parquet

import (
	"context"
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// Format reads Parquet files.
var Format table.Format = fileFormat{}

type fileFormat struct{}

func (fileFormat) Name() string { return "parquet" }

// ReadsParts implements table.PartFormat.
func (fileFormat) ReadsParts() {}

const (
	unionOption = "union_by_name"
	unionHint   = "to read what a file lacks as NULL, set OPTIONS (union_by_name 'true')"
)

func (fileFormat) Check(option, given string) error {
	switch option {
	case unionOption:
		if _, err := value.ParseBool(given); err != nil {
			return fmt.Errorf("%s is %q; want true or false", option, given)
		}
		return nil
	case "compression", "compression_level", "row_group_size": // an INSERT checks them
		return nil
	}
	return fmt.Errorf("unknown option %q; parquet has %s, and for writing compression, compression_level and row_group_size", option, unionOption)
}

func isUnion(options table.Options) bool {
	union, err := value.ParseBool(options[unionOption])
	return union && err == nil
}

func (fileFormat) Open(ctx context.Context, t *table.Table, files []table.File, each table.ForEach) (table.Source, error) {
	partitions := make([][]partition, len(files))
	err := each(len(files), func(i int) error {
		f, err := readFooter(ctx, files[i])
		if err != nil {
			return err
		}
		conversions, err := binder{isUnion(t.Options)}.bind(t.Fields, f.schema)
		if err != nil {
			return fmt.Errorf("%s: %w", files[i].Path, err)
		}
		partitions[i] = split(f, conversions)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return source{t.Fields, slices.Concat(partitions...)}, nil
}
