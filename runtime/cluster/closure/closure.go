// Package closure knows what the function values of a program hold, so that they can be
// sent to another process of it. Go does not say. So "rddc build --cluster" rewrites each
// function literal that may be sent to name the variables that it uses:
//
//	closure.Of(func(x int) int { _ = n; return x * n }, &n)
//
// Since their addresses are taken, the compiler captures them by reference. The function
// value then points to its code, their addresses, and in generic code a dictionary. Of
// checks that against the addresses that it is given, and notes their types.
//
// Only rewritten code calls this package.
package closure

import (
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"
)

// A Layout is what follows the code's address in a function value.
type Layout struct {
	Variables []reflect.Type // pointers
	Generic   bool           // a dictionary follows them
	Receiver  reflect.Type   // instead, of a method value
}

// Instances of generic code share their code, but not their dictionaries.
type instance struct{ code, dictionary uintptr }

var layouts sync.Map // by instance; that with no dictionary is of any instance of the code

// Of notes the layout of a literal, and returns it.
func Of[F any](literal F, variables ...any) F {
	note(*(*unsafe.Pointer)(unsafe.Pointer(&literal)), variables, false)
	return literal
}

// OfGeneric is Of within a generic function.
func OfGeneric[F any](literal F, variables ...any) F {
	note(*(*unsafe.Pointer)(unsafe.Pointer(&literal)), variables, true)
	return literal
}

func word(closure unsafe.Pointer, i int) uintptr {
	return *(*uintptr)(unsafe.Add(closure, uintptr(i)*unsafe.Sizeof(closure)))
}

func instanceOf(closure unsafe.Pointer, variables int, generic bool) instance {
	if generic {
		return instance{word(closure, 0), word(closure, 1+variables)}
	}
	return instance{code: word(closure, 0)}
}

func note(closure unsafe.Pointer, variables []any, generic bool) {
	if _, known := layouts.Load(instanceOf(closure, len(variables), generic)); known {
		return
	}
	layout := Layout{Generic: generic}
	for i := range variables {
		found := slices.IndexFunc(variables, func(v any) bool { return word(unsafe.Pointer(&v), 1) == word(closure, 1+i) })
		if found < 0 {
			return // it is not as expected, and so will be refused
		}
		layout.Variables = append(layout.Variables, reflect.TypeOf(variables[found]))
	}
	Learn(closure, layout)
}

// Method notes the layout of a method's values, given one of them and its receiver.
func Method(value, receiver any) {
	Learn((*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1], Layout{Receiver: reflect.TypeOf(receiver)})
}

// MethodOf is Method for the value of a method of the interface I.
func MethodOf[I any](value any) {
	Learn((*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1], Layout{Receiver: reflect.TypeFor[I]()})
}

// Learn notes the layout of what a function value points to.
func Learn(closure unsafe.Pointer, layout Layout) {
	layouts.LoadOrStore(instance{code: word(closure, 0)}, layout)
	layouts.LoadOrStore(instanceOf(closure, len(layout.Variables), layout.Generic), layout)
}

// LayoutOf reports whether the layout is known.
func LayoutOf(closure unsafe.Pointer) (Layout, bool) {
	found, known := layouts.Load(instance{code: word(closure, 0)})
	if other, _ := found.(Layout); other.Generic {
		found, known = layouts.Load(instanceOf(closure, len(other.Variables), true))
	}
	layout, _ := found.(Layout)
	return layout, known
}

// Globals are the addresses of the variables that the program's own packages declare. Those
// append to it while they are initialised. A task also sees the driver's time zone.
var Globals = []any{&time.Local}
