package rdd

import "github.com/rddc/rddc/runtime/dag"

// Attempt is for generated code. It returns nil for a nil Task.
func (t *Task) Attempt() *dag.Task {
	if t == nil {
		return nil
	}
	return t.attempt
}
