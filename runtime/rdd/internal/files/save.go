package files

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/output"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/record"
	"github.com/rddc/rddc/runtime/table"
)

// SaveStructs saves a dataset of structs. Adapt, unless nil, may change or refuse each column.
func SaveStructs[T any](d rdd.Dataset[T], path string, format table.OutputFormat, options []Option, adapt func(*record.Column) error) error {
	columns, err := record.Columns[T]()
	fields := make([]table.Field, len(columns))
	for i := range columns {
		if adapt != nil {
			err = errors.Join(err, adapt(&columns[i]))
		}
		fields[i] = columns[i].Field
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return Save(d, path, format, options, fields, func(vectors []column.Vector, rows []T) error { return record.Gather(vectors, columns, rows) })
}

// Save writes a dataset as COPY writes a query. Fill is that of [output.Write].
func Save[T any](d rdd.Dataset[T], path string, format table.OutputFormat, options []Option, fields []table.Field, fill func([]column.Vector, []T) error) error {
	target := output.Target{Format: format, Location: path, Fields: fields}
	var err error
	for _, option := range options {
		if option.name != "partition_by" {
			err = errors.Join(err, target.Set(option.name, option.value))
			continue
		}
		for name := range strings.SplitSeq(option.value, ",") {
			err = errors.Join(err, target.PartitionBy(strings.TrimSpace(name)))
		}
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	lineage, err := d.RDD()
	if err == nil {
		target.FilePerTask = target.FileSize == 0
		_, err = output.Write(d.Ctx().Run(), target, lineage, fill)
	}
	return err
}
