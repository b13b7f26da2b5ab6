package ship

import (
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// This file finds what lies in the binary. That is at the same distance from any one of
// its variables in every process, wherever the system has loaded it.

var anchor byte

// reach is how far from the anchor the binary may extend. The heap is much further away.
var reach = sync.OnceValue(func() int64 {
	const zeroed = 64 << 20 // variables that take no room in the file
	path, _ := os.Executable()
	if info, err := os.Stat(path); err == nil {
		return info.Size() + zeroed
	}
	return 1 << 30
})

// placeOf reports whether an address is in the binary.
func placeOf(address unsafe.Pointer) (place int64, ok bool) {
	place = int64(uintptr(address) - uintptr(unsafe.Pointer(&anchor)))
	return place, address != nil && -reach() < place && place < reach()
}

//go:nocheckptr
func addressOf(place int64) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(&anchor), place) }

// An interface value is a type and then a pointer.
type words = [2]unsafe.Pointer

func descriptorOf(t reflect.Type) unsafe.Pointer { return (*words)(unsafe.Pointer(&t))[1] }

func typeAt(descriptor unsafe.Pointer) reflect.Type {
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&words{descriptor})))
}

// isModule reports whether the path of one of the program's modules begins with a name.
func isModule(first string) bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(append(build.Deps, &build.Main), func(m *debug.Module) bool {
		return strings.HasPrefix(m.Path+"/", first+"/")
	})
}
