//go:build !linux

package mem

// AdviseHuge does nothing here: only Linux takes such advice.
func AdviseHuge([]byte) {}
