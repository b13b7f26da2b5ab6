package rdd

import (
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/rebind"
)

// Capture returns a deep copy of v. Generated code calls it on the variables that a
// function captures, so that a partition computed later sees them as they were.
//
// Strings, functions, channels, errors, counters, datasets, times and regular
// expressions are shared, not copied.
func Capture[T any](v T) T { return deepcopy.Of(v) }

// ReadOnly holds plain data that nothing will change, such as an index or a batch of
// columns. As a row or a capture it is shared, where other values are deeply copied.
type ReadOnly[T any] struct {
	_ deepcopy.Shared
	V T
}

// Kernel returns make(nil), a function that [Bind] will replace by make(t) in each
// task. It is how a function gets state of its own in each task, such as its view of
// a Counter, while keeping its ordinary type.
//
// If make(nil) gives the very same function value twice, there is taken to be no such
// state, and Bind leaves the function as it is.
func Kernel[F any](make func(*Task) F) F { return rebind.Recipe{Make: make}.Func().(F) }

// Bind returns the task's own version of f if f came from [Kernel], and otherwise f.
// An operator calls it once in each task on each function that it was given.
func Bind[F any](t *Task, f F) F { return rebind.For(t, f).(F) }
