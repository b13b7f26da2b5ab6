package ship

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/travel"
)

// This file is what becomes of a function in a package-level variable that cannot be sent.

// functionOrOther takes back what it has written of a function that is refused.
func (e *Encoder) functionOrOther(v reflect.Value, at unsafe.Pointer) {
	if e.Instead == nil {
		e.function(v, at)
		return
	}
	before, met := *e, len(e.met)
	err := func() (err error) {
		defer catch(&err)
		e.function(v, at)
		return nil
	}()
	why, refused := errors.AsType[*Refusal](err)
	if !refused {
		check(err)
		return
	}
	*e = before
	maps.DeleteFunc(e.met, func(_ origin, number int) bool { return number >= met })
	e.number(packed)
	e.luggage(e.Instead(v, why))
}

// natives are those that the program holds as it starts. Each process has made its own.
var natives []reflect.Value

func closureOf(function reflect.Value) unsafe.Pointer {
	boxed := function.Interface()
	return (*words)(unsafe.Pointer(&boxed))[1]
}

func nativeNumber(function reflect.Value) int {
	return slices.IndexFunc(natives, func(other reflect.Value) bool { return closureOf(other) == closureOf(function) })
}

// NoteNative is the Instead of an encoder that only looks for natives.
func NoteNative(function reflect.Value, why *Refusal) travel.Luggage {
	if nativeNumber(function) < 0 {
		natives = append(natives, reflect.ValueOf(function.Interface()))
	}
	return NativeOrStub(function, why)
}

// NativeOrStub is an Instead that stands for the receiver's own native. A function that was
// made later has no such twin. The one that it has replaced would give other results in
// silence, so a task gets a stub that fails if it is called.
func NativeOrStub(function reflect.Value, why *Refusal) travel.Luggage {
	code, _ := placeOf(function.UnsafePointer())
	return native{nativeNumber(function), code, function.Type(), why.Error()}
}

type native struct {
	Number int
	Code   int64
	Type   reflect.Type
	Why    string
}

func (n native) Unpack(context.Context) (any, error) {
	if 0 <= n.Number && n.Number < len(natives) && natives[n.Number].UnsafePointer() == addressOf(n.Code) {
		return natives[n.Number].Interface(), nil
	}
	return reflect.MakeFunc(n.Type, func([]reflect.Value) []reflect.Value {
		panic("a task calls a function that the driver has put in a package-level variable, but " + n.Why)
	}).Interface(), nil
}
