package table

import "github.com/rddc/rddc/runtime/column"

// InTurn is the ForEach of a caller that is a task itself.
func InTurn(n int, f func(int) error) (err error) {
	for i := 0; i < n && err == nil; i++ {
		err = f(i)
	}
	return err
}

// A Prunable source knows, without reading, fields that have one value in a partition.
type Prunable interface {
	// Constants returns a vector of one row for each field. The others are Pending.
	// It returns nil if it knows none.
	Constants(partition int, fields []int) []column.Vector
}

// Constants asks a source that may not be Prunable.
func Constants(source Source, partition int, fields []int) []column.Vector {
	if prunable, ok := source.(Prunable); ok {
		return prunable.Constants(partition, fields)
	}
	return nil
}

// ReadRun reads the partitions from first up to end as one, and opens each when it is reached.
func ReadRun(source Source, first, end int, fields []int) Reader {
	return &run{source: source, fields: fields, partition: first, end: end}
}

type run struct {
	source         Source
	fields         []int
	partition, end int
	reader         Reader
}

func (r *run) Next() (batch *column.Batch, err error) {
	for {
		if r.reader != nil {
			if batch, err = r.reader.Next(); batch != nil || err != nil {
				return batch, err
			}
		}
		if r.partition == r.end {
			return nil, nil
		}
		_ = r.Close() // nothing was written, so nothing is lost
		reader, err := r.source.Read(r.partition, r.fields)
		if err != nil {
			return nil, err
		}
		r.reader, r.partition = reader, r.partition+1
	}
}

func (r *run) Close() error {
	reader := r.reader
	if r.reader = nil; reader == nil {
		return nil
	}
	return reader.Close()
}
