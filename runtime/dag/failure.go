package dag

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// Transient marks err as a failure that another attempt may not meet. Any other
// error, such as bad data, stops the job at once.
func Transient(err error) error { return transient{err} }

// exhausted is a transient failure that has had all its attempts. The tasks that were
// waiting for its output fail with it, and are not retried in their turn.
type exhausted struct{ err error }

func (e exhausted) Error() string { return fmt.Sprintf("%v (tried %d times)", e.err, MaxAttempts) }
func (e exhausted) Unwrap() error { return e.err }

func mayRetry(err error) bool {
	return err != nil && errors.As(err, new(transient)) && !errors.As(err, new(exhausted))
}

type abort struct{ error }

// Abort makes the running task, or call of Partitions, fail with exactly err. It is
// for code that has no error result, and works by a panic. Abort(nil) does nothing.
func Abort(err error) {
	if err != nil {
		panic(abort{err})
	}
}

// guard turns a panic into an error, so that a fault stops the job and not the
// program around it. That includes reading a mapped file that has been cut short.
func guard(name string, partition int, f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch p := recover().(type) {
		case nil:
		case abort:
			err = p.error
		default:
			err = &PanicError{Name: name, Partition: partition, At: usersLine(), Value: p, Stack: debug.Stack()}
		}
	}()
	return f()
}

// A PanicError is a panic in a task.
type PanicError struct {
	Name      string // of the RDD
	Partition int    // negative if the RDD was being asked for its partitions
	At        string // the innermost file:line of the user's code, if any was running
	Value     any
	Stack     []byte
}

func (e *PanicError) Error() string {
	where := e.Name
	if e.Partition >= 0 {
		where = fmt.Sprintf("%s, partition %d", e.Name, e.Partition)
	}
	if e.At == "" {
		return fmt.Sprintf("internal error in %s: %v", where, e.Value)
	}
	return fmt.Sprintf("%s: panic in %s: %v", e.At, where, e.Value)
}

// usersLine returns the innermost line of a panic's stack, as far out as its guard,
// that is in neither the standard library nor this runtime. It goes by files, since
// a closure takes the name of any function into which its maker is inlined.
func usersLine() string {
	stack := make([]uintptr, 256)
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack)])
	callers, _ := frames.Next()
	self, more := frames.Next()
	goRoot := strings.TrimSuffix(path.Dir(callers.File), "runtime")
	ourRoot := strings.TrimSuffix(path.Dir(self.File), "dag")
	guard := strings.TrimSuffix(self.Function, "usersLine") + "guard"
	for more {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == guard {
			break
		}
		ours := strings.HasPrefix(frame.File, ourRoot) && !strings.HasSuffix(frame.File, "_test.go")
		if !ours && !isStandard(frame.File, goRoot) {
			return fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
	}
	return ""
}

func isStandard(file, goRoot string) bool {
	if goRoot != "" {
		return strings.HasPrefix(file, goRoot)
	}
	// Under -trimpath a file is named by its import path. Outside the standard library
	// that starts with a domain, or else with some module of this build.
	if first, _, _ := strings.Cut(file, "/"); strings.Contains(first, ".") {
		return false
	}
	build, ok := debug.ReadBuildInfo()
	return !ok || !slices.ContainsFunc(append(build.Deps, &build.Main), func(m *debug.Module) bool {
		return strings.HasPrefix(file, m.Path+"/") || strings.HasPrefix(file, m.Path+"@")
	})
}
