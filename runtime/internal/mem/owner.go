package mem

import "unsafe"

// An Owner, as the first field of what an aggregate's state points to, names the one state
// that may write there. States are copied as bytes, and a copy is told by its address.
// But memory is used again, so whoever keeps a copy must first set the Owner to zero.
type Owner struct {
	state uintptr `travel:"-"`
}

// OwnerAt returns the Owner that is the state at an address.
func OwnerAt(state unsafe.Pointer) Owner { return Owner{uintptr(state)} }

// Is reports whether the state at an address is the owner.
func (o Owner) Is(state unsafe.Pointer) bool { return o.state == uintptr(state) }
