package mem

import "syscall"

// AdviseHuge asks the system to back b, which starts on a page, with huge pages.
func AdviseHuge(b []byte) {
	_ = syscall.Madvise(b, syscall.MADV_HUGEPAGE) // a refusal only costs speed
}
