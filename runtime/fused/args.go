// Package fused is what the compiled twins of jobs call.
package fused

import (
	"github.com/rddc/rddc/runtime/rdd"
)

// Args are what a driver passes to a kernel: datasets, parameters, and copies of the
// variables that its functions capture.
type Args []any

// Then collects the arguments of one transformation. Those of the transformations
// fused before it come as Args, and are taken in.
func Then(values ...any) (args Args) {
	for _, v := range values {
		if earlier, ok := v.(Args); ok {
			args = append(args, earlier...)
		} else {
			args = append(args, v)
		}
	}
	return args
}

// Used adds no argument. It keeps a driver's function in use when only kernels, which
// have their own copy of its code, call it.
func Used(any) Args { return nil }

// Arg returns one argument.
func Arg[T any](args Args, i int) T {
	v, _ := args[i].(T) // fails only for a nil interface
	return v
}

// TaskArg returns an argument that is a counter or a function, as the task must use it.
func TaskArg[T any](t *rdd.Task, args Args, i int) T {
	if counter, ok := args[i].(*rdd.Counter); ok {
		return any(counter.In(t)).(T)
	}
	return rdd.Bind(t, Arg[T](args, i))
}

// Key returns p.Key.
func Key[K, V any](p rdd.Pair[K, V]) K { return p.Key }

// Value returns p.Value.
func Value[K, V any](p rdd.Pair[K, V]) V { return p.Value }

// Count runs a kernel that counts rows.
func Count[T any](d rdd.Dataset[T], name string, kernel func(*rdd.Task) func(int64, []T) int64) (int64, error) {
	return rdd.AggregateBatches(d, name, 0, kernel, func(a, b int64) int64 { return a + b })
}

// Start returns the state of a reduction whose first row is v. It is a copy, because
// the user's function may change it while a cache still holds the row.
func Start[T any](v T) rdd.Null[T] { return rdd.Some(rdd.Capture(v)) }

// Reduce runs a kernel that reduces rows, starting from NULL.
func Reduce[T, U any](d rdd.Dataset[T], name string, kernel func(*rdd.Task) func(rdd.Null[U], []T) rdd.Null[U], merge func(U, U) U) (U, error) {
	total, err := rdd.AggregateBatches(d, name, rdd.Null[U]{}, kernel, func(a, b rdd.Null[U]) rdd.Null[U] {
		if a.Valid && b.Valid {
			return rdd.Some(merge(a.V, b.V))
		} else if b.Valid {
			return b
		}
		return a
	})
	if err == nil && !total.Valid {
		err = rdd.ErrEmpty
	}
	return total.V, err
}
