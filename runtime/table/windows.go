package table

import (
	"errors"

	"github.com/rddc/rddc/runtime/column"
)

// Readable returns the indexes of the fields that are not Unsupported.
func (t *Table) Readable() (fields []int) {
	for i, field := range t.Fields {
		if field.Unsupported == "" {
			fields = append(fields, i)
		}
	}
	return fields
}

// Windows shows each window of a partition to visit, until that returns false.
func Windows(source Source, partition int, fields []int, visit func(*column.Cursor) bool) error {
	reader, err := source.Read(partition, fields)
	if err != nil {
		return err
	}
	cursor := column.NewCursor(len(fields), func() (batch *column.Batch) {
		if batch, err = NextLoaded(reader); err != nil {
			return nil
		}
		return batch
	})
	defer cursor.Close()
	for cursor.Next() && visit(cursor) {
	}
	return errors.Join(err, reader.Close())
}

// NextLoaded returns a reader's next batch with no column Pending, or nil after the last.
func NextLoaded(reader Reader) (*column.Batch, error) {
	batch, err := reader.Next()
	for batch != nil && batch.Rows == 0 {
		batch, err = reader.Next()
	}
	if batch != nil {
		err = batch.LoadAll()
	}
	if err != nil {
		return nil, err
	}
	return batch, nil
}
