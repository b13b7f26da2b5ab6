package cachedir

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// tryLock reports whether no other lock stands in the way.
func tryLock(f *os.File, exclusive bool) bool {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	return !errors.Is(windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, new(windows.Overlapped)), windows.ERROR_LOCK_VIOLATION)
}

func diskSpace(string) (size, free int64) { return 0, 0 }
