package rdd

import (
	"errors"
	"iter"
	"slices"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/wire"
)

// ErrEmpty is the error of Reduce on a dataset with no rows.
var ErrEmpty = errors.New("the dataset is empty")

// chunks yields the rows in order, in arrays that nothing else refers to.
func (n *node) chunks(name string, yield emitter) error {
	in, err := n.input()
	if err != nil {
		return err
	}
	gathered := whole(over(name+" "+in.rdd.Name, in.rdd), func(t *Task) any {
		var chunks []wire.Rows
		inChunks(in.read(t, t.partition), func(chunk buffer) bool { chunks = append(chunks, chunk.Rows); return true })
		return chunks
	})
	return n.c.run.Scheduler.Stream(n.c.ctx, gathered, func(partition any) bool {
		return !slices.ContainsFunc(partition.([]wire.Rows), func(chunk wire.Rows) bool { return !yield(chunk) })
	})
}

// Collect returns all rows, in order. They are the caller's to change.
func (d Dataset[T]) Collect() ([]T, error) {
	rows, err := d.node.collect()
	return wire.Slice[T](rows), err
}

func (n *node) collect() (wire.Rows, error) {
	var chunks []wire.Rows
	total := 0
	err := n.chunks("Collect", func(chunk wire.Rows) bool {
		chunks, total = append(chunks, chunk), total+chunk.Len
		return true
	})
	if err != nil || total == 0 {
		return wire.Rows{}, err
	}
	all := newBuffer(chunks[0], total)
	for _, chunk := range chunks {
		all.add(chunk)
	}
	return all.Rows, nil
}

// All yields the rows in order, computing only a few partitions ahead of the loop.
// A failure is yielded last, with a zero row.
func (d Dataset[T]) All() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		wanted := true
		err := d.node.chunks("All", func(chunk wire.Rows) bool {
			for i := 0; wanted && i < chunk.Len; i++ {
				wanted = yield(wire.Slice[T](chunk)[i], nil)
			}
			return wanted
		})
		if err != nil && wanted {
			yield(*new(T), err)
		}
	}
}

// result computes an RDD of one partition.
func result(c *Ctx, r *dag.RDD, compute func(t *Task) wire.Rows) (rows wire.Rows, err error) {
	r.Partitions = exactly(1)
	err = c.run.Scheduler.Stream(c.ctx, whole(r, func(t *Task) any { return compute(t) }), func(partition any) bool {
		rows = partition.(wire.Rows)
		return true
	})
	return rows, err
}

// Take returns the first n rows, or all if there are fewer. It computes partitions one
// after another, and stops within the batch that has the last row it needs.
func (d Dataset[T]) Take(n int) ([]T, error) {
	rows, err := d.node.take(n)
	return wire.Slice[T](rows), err
}

func (n *node) take(wanted int) (wire.Rows, error) {
	in, err := n.input()
	if err != nil || wanted <= 0 {
		return wire.Rows{}, err
	}
	partitions, err := n.partitions()
	if err != nil {
		return wire.Rows{}, err
	}
	return result(n.c, over("Take "+in.rdd.Name, in.rdd), func(t *Task) wire.Rows {
		var rows buffer
		for batch := range in.readRun(t, 0, partitions) {
			if rows.add(batch.Cut(0, min(batch.Len, wanted-rows.Len))); rows.Len == wanted {
				break
			}
		}
		return rows.Rows
	})
}

// Partitions returns the number of partitions. It runs the shuffles that decide it.
func (d Dataset[T]) Partitions() (int, error) { return d.node.partitions() }

func (n *node) partitions() (int, error) {
	in, err := n.input()
	if err != nil {
		return 0, err
	}
	return n.c.run.Scheduler.Plan(n.c.ctx, in.rdd)
}
