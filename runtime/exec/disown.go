package exec

import (
	"reflect"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
)

// disown ends the right of some groups to write to what their states point to, and returns
// them. A merge may put a kept group back where it was made, and must not then change it:
// another attempt reads it too.
func disown(groups array) array {
	rows := groups.memory()
	for _, r := range rows.Shape.Mutable {
		if r.Kind != shape.Pointer || !isOwned(r.Elem.Type) {
			continue
		}
		for i := range rows.Len {
			// One that is zero already may be shared, and so is only read.
			if owner := *(**mem.Owner)(unsafe.Add(rows.At, uintptr(i)*rows.Shape.Size+r.Offset)); owner != nil && *owner != (mem.Owner{}) {
				*owner = mem.Owner{}
			}
		}
	}
	return groups
}

func isOwned(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[mem.Owner]()
}
