//go:build !linux

package mem

// adviseHuge does nothing here: only Linux takes such advice.
func adviseHuge(_, _ uintptr) {}
