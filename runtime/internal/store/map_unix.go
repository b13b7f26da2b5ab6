//go:build unix

package store

import (
	"os"
	"syscall"

	"github.com/rddc/rddc/runtime/internal/mem"
)

func mapFile(f *os.File, size int) ([]byte, error) {
	file, err := syscall.Mmap(int(f.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_SHARED)
	if err == nil {
		mem.AdviseHuge(file)
	}
	return file, err
}

func unmapFile(file []byte) error { return syscall.Munmap(file) }
