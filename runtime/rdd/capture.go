package rdd

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"
	"weak"

	"github.com/rddc/rddc/runtime/internal/deepcopy"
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

// kernels maps the address of a closure to its *kernelEntry. A cleanup removes the
// entry, but perhaps only after the address has been used again.
var kernels sync.Map

type kernelEntry struct {
	closure  weak.Pointer[byte]
	make     any
	compiled *Compiled // may be nil
}

func register(closure *byte, entry *kernelEntry) {
	address := uintptr(unsafe.Pointer(closure))
	entry.closure = weak.Make(closure)
	kernels.Store(address, entry)
	runtime.AddCleanup(closure, func(entry *kernelEntry) { kernels.CompareAndDelete(address, entry) }, entry)
}

// entryOf returns nil for a closure that was not registered.
func entryOf(closure *byte) *kernelEntry {
	if found, ok := kernels.Load(uintptr(unsafe.Pointer(closure))); ok && closure != nil && found.(*kernelEntry).closure.Value() == closure {
		return found.(*kernelEntry)
	}
	return nil
}

// closureOf returns the object that a function value points to.
func closureOf[F any](f F) *byte {
	if reflect.TypeFor[F]().Kind() != reflect.Func {
		panic("rdd: a kernel must be a function, not " + reflect.TypeFor[F]().String())
	}
	return *(**byte)(unsafe.Pointer(&f))
}

// Kernel returns make(nil), a function that [Bind] will replace by make(t) in each
// task. It is how a function gets state of its own in each task, such as its view of
// a Counter, while keeping its ordinary type.
//
// If make(nil) gives the very same function value twice, there is taken to be no such
// state, and Bind leaves the function as it is.
func Kernel[F any](make func(*Task) F) F {
	f := make(nil)
	closure := closureOf(f)
	if closure == closureOf(make(nil)) {
		return f // it may be in read-only memory, to which there are no weak pointers
	}
	register(closure, &kernelEntry{make: make})
	return f
}

// Bind returns the task's own version of f if f came from [Kernel], and otherwise f.
// An operator calls it once in each task on each function that it was given.
func Bind[F any](t *Task, f F) F {
	entry := entryOf(closureOf(f))
	if entry == nil {
		return f
	}
	if make, ok := entry.make.(func(*Task) F); ok {
		return make(t)
	}
	// f has been converted to another name for its type.
	made := reflect.ValueOf(entry.make).Call([]reflect.Value{reflect.ValueOf(t)})[0]
	return made.Convert(reflect.TypeFor[F]()).Interface().(F)
}
