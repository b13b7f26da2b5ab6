package mem

import (
	"runtime"
	"runtime/debug"
)

// AdviseHeap asks for huge pages under the next so many bytes of the Go heap, for what users'
// code allocates. It collects, and so is for a process that has only just started.
//
// Advice holds for addresses. So it takes them as one array, which it never touches, and gives
// them back to the allocator, which uses its lowest free addresses first.
func AdviseHeap(bytes int) {
	if runtime.GOOS == "linux" {
		AdviseHuge(make([]byte, bytes))
		debug.FreeOSMemory() // or else the allocator would clear those pages as well as the kernel
	}
}
