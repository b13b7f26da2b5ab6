package mem

import "syscall"

func adviseHuge(start, size uintptr) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, size, syscall.MADV_HUGEPAGE) // a refusal only costs speed
}
