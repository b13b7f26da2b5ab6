// Package rebind lets a function value remember how it was made, so that each task, and
// each process, can make its own.
package rebind

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"
	"weak"
)

// A Recipe is how a function was made.
type Recipe struct {
	Make any // a func(*T) F, which was called with nil
	Note any // the caller's own, or nil
}

// recipes maps the address of a closure to its *entry. A cleanup removes the entry, but
// perhaps only after the address has been used again.
var recipes sync.Map

type entry struct {
	closure weak.Pointer[byte]
	Recipe
}

// Func returns what the recipe makes of nil. Unless there is a note, a function that is
// the very same each time has no state, and is not remembered.
func (r Recipe) Func() any {
	f := r.make(nil)
	if r.Note != nil {
		// A function is known by its address, so it needs one of its own. Tasks never go
		// through this wrapper.
		call := f.Call
		if f.Type().IsVariadic() {
			call = f.CallSlice
		}
		f = reflect.MakeFunc(f.Type(), call)
	} else if closureOf(f.Interface()) == closureOf(r.make(nil).Interface()) {
		return f.Interface() // it may be in read-only memory, to which there are no weak pointers
	}
	closure := closureOf(f.Interface())
	address, e := uintptr(unsafe.Pointer(closure)), &entry{weak.Make(closure), r}
	recipes.Store(address, e)
	runtime.AddCleanup(closure, func(e *entry) { recipes.CompareAndDelete(address, e) }, e)
	return f.Interface()
}

func (r *Recipe) make(task any) reflect.Value {
	maker, argument := reflect.ValueOf(r.Make), reflect.ValueOf(task)
	if task == nil {
		argument = reflect.Zero(maker.Type().In(0))
	}
	return maker.Call([]reflect.Value{argument})[0]
}

// Of returns nil for a function that has no recipe.
func Of(f any) *Recipe {
	closure := closureOf(f)
	if found, ok := recipes.Load(uintptr(unsafe.Pointer(closure))); ok && closure != nil && found.(*entry).closure.Value() == closure {
		return &found.(*entry).Recipe
	}
	return nil
}

// For returns what the recipe of f makes of a task, or else f.
func For(task, f any) any {
	if r := Of(f); r != nil {
		return r.make(task).Convert(reflect.TypeOf(f)).Interface() // f may have been given another name for its type
	}
	return f
}

// closureOf returns the object that a function value points to.
func closureOf(f any) *byte {
	if t := reflect.TypeOf(f); t.Kind() != reflect.Func {
		panic("rdd: a kernel must be a function, not " + t.String())
	}
	return (*[2]*byte)(unsafe.Pointer(&f))[1]
}
