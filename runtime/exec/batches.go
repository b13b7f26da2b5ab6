package exec

import (
	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/table"
)

// batches reads a portion.
type batches struct {
	source table.Source
	fields []int
	portion
	reader table.Reader
}

func (b *batches) next() (batch *column.Batch, err error) {
	for {
		for b.reader != nil {
			if batch, err = b.reader.Next(); err != nil || batch != nil && b.keys.reach(batch) {
				return batch, err
			} else if batch == nil {
				b.close()
			}
		}
		if b.partition == b.end {
			return nil, nil
		}
		reader, err := b.source.Read(b.partition, b.fields)
		if err != nil {
			return nil, err
		}
		b.reader, b.partition = reader, b.partition+1
	}
}

// prune passes over the next partitions while their constants fail the cursor's sieves.
func (b *batches) prune(cursor *column.Cursor) {
	for source, ok := b.source.(table.Prunable); ok && b.reader == nil && b.partition < b.end; b.partition++ {
		if known := source.Constants(b.partition, b.fields); known == nil || !cursor.Excludes(known) {
			return
		}
	}
}

func (k *keyBounds) reach(batch *column.Batch) bool {
	return k == nil || batch.Columns[k.column].Min <= k.hi && batch.Columns[k.column].Max >= k.lo
}

func (b *batches) close() {
	if b.reader != nil {
		_ = b.reader.Close() // nothing was written, so nothing is lost
		b.reader = nil
	}
}
