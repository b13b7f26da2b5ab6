// Package files makes datasets of files and files of datasets. It does all that does
// not depend on the format.
package files

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/internal/fileset"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/internal/record"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// An Input is files to be read as structs.
type Input struct {
	Format   table.Format
	Location string
	Options  table.Options

	// Typed says that the files declare their columns' types, as text files do not.
	Typed bool
	// Keyed says that each row names its own columns, so a later one may name a field more exactly.
	Keyed bool
}

// Read returns the rows of the files, which are opened when they are first needed.
func Read[T any](c *rdd.Ctx, in Input) rdd.Dataset[T] {
	columns, err := record.Columns[T]()
	for option, text := range in.Options {
		err = errors.Join(err, hive.CheckOption(in.Format, option, text))
	}
	if err != nil {
		return rdd.Failed[T](c, fmt.Errorf("reading %s: %w", in.Location, err))
	}
	s := &scan{Input: in, c: c, columns: columns}
	return rdd.Define(c, rdd.Definition[T]{
		Name:       "Read " + in.Location,
		Partitions: s.open,
		Compute: func(t *rdd.Task, emit func([]T) bool) error {
			var rows []T
			var fillErr error
			err := s.windows(t, s.source, func(cursor *column.Cursor) bool {
				rows = slices.Grow(rows[:0], cursor.Len())[:cursor.Len()]
				fillErr = record.Fill(rows, s.columns, cursor)
				return fillErr == nil && emit(rows)
			})
			if fillErr != nil {
				return s.locate(t, fillErr)
			}
			return err
		},
	})
}

// A scan is an Input as one dataset reads it. Only open changes it.
type scan struct {
	Input
	c       *rdd.Ctx
	columns []record.Column

	files   []table.File
	version *fileset.Version
	source  table.Source
}

func (s *scan) open() (partitions int, err error) {
	if s.files, err = s.c.Run().Storage.List(s.c.Context(), s.Location); err != nil {
		return 0, err
	}
	s.version = fileset.VersionOf(s.files)
	each := func(n int, f func(int) error) error {
		return s.c.Run().Scheduler.ForEach(s.c.Context(), "open "+s.Location, n, func(_ context.Context, i int) error {
			return exec.Classify(f(i))
		})
	}
	if err := s.adopt(each); err != nil {
		return 0, err
	}
	if s.source, err = s.c.Run().OpenFiles(s.table(), s.files, each); err != nil {
		return 0, err
	}
	return s.source.Partitions(), nil
}

// adopt spells the columns as the first file does, and takes from it the types that
// the struct leaves open.
func (s *scan) adopt(each table.ForEach) error {
	first := max(0, slices.IndexFunc(s.files, func(f table.File) bool { return f.Size > 0 }))
	var fields []table.Field
	// Some files can be read only once their columns are declared, and Open reports
	// whatever is wrong with the others.
	_ = each(1, func(int) (err error) {
		// Of a text file only the names are wanted, and its first rows mostly show them all.
		fields, err = hive.Infer(table.Glimpsing(s.c.Context()), s.Format, s.files[first:first+1], s.Options)
		missing := func(c record.Column) bool {
			found, _ := c.Match(fields)
			return found == nil || s.Keyed && found.Name != c.Name
		}
		if !s.Typed && slices.ContainsFunc(s.columns, missing) {
			fields, err = hive.Infer(s.c.Context(), s.Format, s.files[first:first+1], s.Options)
		}
		return err
	})
	for i := range s.columns {
		c := &s.columns[i]
		found, err := c.Match(fields)
		if err != nil {
			return fmt.Errorf("%s: %w", s.files[first].Path, err)
		}
		if found == nil {
			continue
		}
		if c.Name = found.Name; c.AnyScale && s.Typed {
			c.Type = value.DecimalOf(value.MaxDigits, int(found.Type.Scale))
		}
	}
	return nil
}

func (s *scan) table() *table.Table {
	t := &table.Table{Name: s.Location, Format: s.Format, Location: s.Location, Options: s.Options}
	for _, c := range s.columns {
		if c.Type.Kind == value.Timestamp { // a time.Time is an instant, and a TIMESTAMP would drop its offset
			c.Type.Kind = value.TimestampTZ
		}
		t.Fields = append(t.Fields, c.Field)
	}
	return t
}

// windows shows each window of the task's partition to visit, until that returns false.
func (s *scan) windows(t *rdd.Task, source table.Source, visit func(*column.Cursor) bool) error {
	if err := s.version.Check(); err != nil {
		return err
	}
	fields := make([]int, len(s.columns))
	for i := range fields {
		fields[i] = i
	}
	reader, err := source.Read(t.Partition(), fields)
	if err != nil {
		return exec.Classify(err)
	}
	defer func() { _ = reader.Close() }() // only read
	cursor := column.NewCursor(len(fields), func() *column.Batch {
		batch, err := table.NextLoaded(reader)
		dag.Abort(exec.Classify(err))
		return batch
	})
	defer cursor.Close()
	for cursor.Next() && visit(cursor) {
	}
	return nil
}

// locate finds the line of a bad decimal that was read as text, by having the format
// read the partition again with that column as a number.
func (s *scan) locate(t *rdd.Task, err error) error {
	strict := s.table()
	for i, c := range s.columns {
		if c.AnyScale {
			strict.Fields[i].Type = value.DecimalOf(value.MaxDigits, 0)
		}
	}
	if source, openErr := hive.Open(t.Context(), strict, s.files, table.InTurn); openErr == nil {
		dag.Abort(s.windows(t, source, func(*column.Cursor) bool { return true }))
	}
	return fmt.Errorf("%s: %w", s.Location, err)
}
