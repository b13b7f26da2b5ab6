//go:build linux || darwin || freebsd

package cachedir

import (
	"errors"
	"os"
	"syscall"
)

// tryLock reports whether no other lock stands in the way. On a file system without
// locks none does, and jobs may then do the same work twice.
func tryLock(f *os.File, exclusive bool) bool {
	how := syscall.LOCK_SH
	if exclusive {
		how = syscall.LOCK_EX
	}
	return !errors.Is(syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// diskSpace returns the size of the file system that holds a folder, and how much of it
// is free, or zeros.
func diskSpace(dir string) (size, free int64) {
	var stat syscall.Statfs_t
	if syscall.Statfs(dir, &stat) != nil {
		return 0, 0
	}
	block := int64(stat.Bsize)
	return int64(stat.Blocks) * block, int64(stat.Bavail) * block
}
