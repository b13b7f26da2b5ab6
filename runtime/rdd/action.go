package rdd

import (
	"errors"
	"iter"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// ErrEmpty is the error of Reduce on a dataset with no rows.
var ErrEmpty = errors.New("the dataset is empty")

// chunks yields the rows of d in order, in slices that nothing else refers to.
func (d Dataset[T]) chunks(name string, yield func([]T) bool) error {
	parent, err := d.RDD()
	if err != nil {
		return err
	}
	return d.Ctx().run.Scheduler.Stream(d.Ctx().ctx, gathered[T](name, parent), func(partition any) bool {
		for _, chunk := range partition.([][]T) {
			if !yield(chunk) {
				return false
			}
		}
		return true
	})
}

// Collect returns all rows, in order. They are the caller's to change.
func (d Dataset[T]) Collect() ([]T, error) {
	var chunks [][]T
	err := d.chunks("Collect", func(chunk []T) bool {
		chunks = append(chunks, chunk)
		return true
	})
	n := countRows(chunks)
	if err != nil || n == 0 {
		return nil, err
	}
	rows := mem.Make[T](n)[:0]
	for _, chunk := range chunks {
		rows = append(rows, chunk...)
	}
	return rows, nil
}

// All yields the rows in order, computing only a few partitions ahead of the loop.
// A failure is yielded last, with a zero row.
func (d Dataset[T]) All() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		wanted := true
		err := d.chunks("All", func(chunk []T) bool {
			for i := 0; wanted && i < len(chunk); i++ {
				wanted = yield(chunk[i], nil)
			}
			return wanted
		})
		if err != nil && wanted {
			yield(*new(T), err)
		}
	}
}

// result computes an RDD of one partition.
func result[V any](c *Ctx, r *dag.RDD, compute func(t *Task) V) (v V, err error) {
	type boxed struct{ v V } // V may be an interface type, and v nil
	r.Partitions = exactly(1)
	err = c.run.Scheduler.Stream(c.ctx, whole(r, func(t *Task) boxed { return boxed{compute(t)} }), func(partition any) bool {
		v = partition.(boxed).v
		return true
	})
	return v, err
}

// Take returns the first n rows, or all if there are fewer. It computes partitions one
// after another, and stops within the batch that has the last row it needs.
func (d Dataset[T]) Take(n int) ([]T, error) {
	parent, err := d.RDD()
	if err != nil || n <= 0 {
		return nil, err
	}
	partitions, err := d.Partitions()
	if err != nil {
		return nil, err
	}
	return result(d.Ctx(), over("Take "+parent.Name, parent), func(t *Task) (rows []T) {
		for batch := range readRun[T](t, parent, 0, partitions) {
			if rows = append(rows, batch[:min(len(batch), n-len(rows))]...); len(rows) == n {
				break
			}
		}
		return rows
	})
}

// Partitions returns the number of partitions. It runs the shuffles that decide it.
func (d Dataset[T]) Partitions() (int, error) {
	r, err := d.RDD()
	if err != nil {
		return 0, err
	}
	return d.Ctx().run.Scheduler.Plan(d.Ctx().ctx, r)
}

// Count returns the number of rows.
func (d Dataset[T]) Count() (int64, error) {
	return AggregateBatches(d, "Count", 0, func(*Task) func(int64, []T) int64 {
		return func(n int64, in []T) int64 { return n + int64(len(in)) }
	}, func(a, b int64) int64 { return a + b })
}

// Reduce combines all rows, in order, with f, which must be associative and may
// change its arguments. It returns ErrEmpty if there are none.
func (d Dataset[T]) Reduce(f func(T, T) T) (T, error) {
	total, err := AggregateBatches(d, "Reduce", Null[T]{}, func(t *Task) func(Null[T], []T) Null[T] {
		f := Bind(t, f)
		return func(acc Null[T], in []T) Null[T] {
			if !acc.Valid {
				acc, in = Some(deepcopy.Of(in[0])), in[1:]
			}
			for _, row := range in {
				acc.V = f(acc.V, row)
			}
			return acc
		}
	}, Kernel(func(t *Task) func(a, b Null[T]) Null[T] {
		f := Bind(t, f)
		return func(a, b Null[T]) Null[T] {
			switch {
			case !a.Valid:
				return b
			case !b.Valid:
				return a
			}
			return Some(f(a.V, b.V))
		}
	}))
	if err == nil && !total.Valid {
		err = ErrEmpty
	}
	return total.V, err
}

// Aggregate adds the rows of each partition to a copy of zero, and merges the results
// in the order of the partitions. Both functions may change their arguments.
func Aggregate[T, U any](d Dataset[T], zero U, add func(U, T) U, merge func(U, U) U) (U, error) {
	return AggregateBatches(d, "Aggregate", zero, func(t *Task) func(U, []T) U {
		add := Bind(t, add)
		return func(acc U, in []T) U {
			for _, row := range in {
				acc = add(acc, row)
			}
			return acc
		}
	}, merge)
}

// AggregateBatches is [Aggregate] a batch at a time, with a kernel as for [MapBatches].
// No batch is empty.
func AggregateBatches[T, U any](d Dataset[T], name string, zero U, kernel func(*Task) func(acc U, in []T) U, merge func(U, U) U) (U, error) {
	parent, err := d.RDD()
	if err != nil {
		return *new(U), err
	}
	partials := whole(over(name, parent), func(t *Task) *U {
		acc, add := deepcopy.Of(zero), Bind(t, kernel)(t)
		for batch := range read[T](t, parent, t.partition) {
			acc = add(acc, batch)
		}
		return &acc
	})
	return result(d.Ctx(), &dag.RDD{Name: "merge " + name, Wide: []*dag.RDD{partials}}, func(t *Task) U {
		outputs, merge := t.attempt.Outputs(partials), Bind(t, merge)
		if len(outputs) == 0 {
			return deepcopy.Of(zero)
		}
		total := deepcopy.Of(*outputs[0].(*U)) // another attempt would need the originals
		for _, partial := range outputs[1:] {
			t.poll()
			total = merge(total, deepcopy.Of(*partial.(*U)))
		}
		return total
	})
}
