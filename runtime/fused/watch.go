package fused

import (
	"fmt"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
)

// The compiler refuses the writes to a captured variable that it can see. Where a function
// lets one out of its sight, as to another package, these fail the action if it has changed.

// A Task is that of a dataset or of a query.
type Task interface{ Attempt() *dag.Task }

// Watch watches all that an argument refers to. Its tasks share that.
func Watch(t Task, args Args, i int, name string) {
	if attempt := t.Attempt(); attempt != nil {
		boxed := (*[2]unsafe.Pointer)(unsafe.Pointer(&args[i]))[1]
		attempt.Verify(boxed, func() func() error {
			return unchanged(name, func() uint64 { return deepcopy.Fingerprint(args[i]) })
		})
	}
}

// WatchVariable watches the task's own variable, whose address the function takes.
func WatchVariable[T any](t Task, v *T, name string) {
	if attempt := t.Attempt(); attempt != nil {
		attempt.Verify(v, func() func() error {
			return unchanged(name, func() string { return string(unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v))) })
		})
	}
}

func unchanged[S comparable](name string, state func() S) func() error {
	before := state()
	return func() error {
		if state() == before {
			return nil
		}
		return fmt.Errorf("%s, which a function that runs on rows has captured, was changed; "+
			"tasks run at once and may run twice: declare it inside the function, or use a Counter or Aggregate", name)
	}
}
