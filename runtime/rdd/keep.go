package rdd

import (
	"iter"
	"slices"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// Cache keeps each partition in memory once it has been computed, for the actions on
// d and the datasets made from d after this call. It returns d. The memory is freed by
// Uncache, or when nothing refers to d any longer.
func (d Dataset[T]) Cache() Dataset[T] {
	if n := d.node; n != nil && n.err == nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.kept == nil {
			n.kept = inMemory[T]("Cache", n.rdd)
		}
		n.kept.Persist()
		n.cached = true
	}
	return d
}

// Uncache frees what Cache has kept. The dataset is computed again if it is needed.
func (d Dataset[T]) Uncache() {
	if n := d.node; n != nil {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.cached {
			n.kept.Unpersist()
			n.cached = false
		}
	}
}

// Checkpoint computes d now, and returns a dataset with the same partitions and
// partitioner that is held in memory and does not refer to d's lineage.
func (d Dataset[T]) Checkpoint() Dataset[T] {
	c := d.Ctx()
	r, err := d.RDD()
	if err == nil {
		r, err = c.run.Scheduler.Checkpoint(c.ctx, inMemory[T]("Checkpoint", r))
	}
	if err != nil {
		return Failed[T](c, err)
	}
	return newDataset[T](c, r, d.placement())
}

// inMemory returns an RDD whose partitions can be read again and again, by any task.
func inMemory[T any](name string, parent *dag.RDD) *dag.RDD {
	return whole(over(name+" "+parent.Name, parent), func(t *Task) iter.Seq[[]T] {
		return lend(slices.Values(gather(read[T](t, parent, t.partition))))
	})
}

// gathered returns an RDD whose partitions are chunks of rows, [][]T.
func gathered[T any](name string, parent *dag.RDD) *dag.RDD {
	return whole(over(name+" "+parent.Name, parent), func(t *Task) [][]T { return gather(read[T](t, parent, t.partition)) })
}

func countRows[T any](chunks [][]T) (n int) {
	for _, chunk := range chunks {
		n += len(chunk)
	}
	return n
}

// Rows are gathered in chunks, so that none has to move as a partition grows.
const chunkRows = 32 * batchRows

// gather copies batches into memory.
func gather[T any](batches iter.Seq[[]T]) (chunks [][]T) {
	var chunk []T
	total := 0
	for batch := range batches {
		total += len(batch)
		n := min(len(batch), cap(chunk)-len(chunk))
		if chunk = append(chunk, batch[:n]...); n < len(batch) {
			if chunk != nil {
				chunks = append(chunks, chunk)
			}
			chunk = append(mem.Make[T](min(total, chunkRows))[:0], batch[n:]...)
		}
	}
	return append(chunks, chunk)
}

// lend returns kept rows in batches that are safe to give to users' functions: rows
// that refer to slices, maps or pointers are deep copies. All that is read from a
// cache, a shuffle or a slice passes through here.
func lend[T any](chunks iter.Seq[[]T]) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		copier := deepcopy.For[T]()
		var copies []T
		for chunk := range chunks {
			for len(chunk) > 0 { // a nested iterator would allocate for each chunk
				n := min(len(chunk), batchRows)
				batch := chunk[:n:n]
				if chunk = chunk[n:]; copier != nil {
					copies = append(copies[:0], batch...)
					copier.DetachAll(copies)
					batch = copies
				}
				if !yield(batch) {
					return
				}
			}
		}
	}
}
