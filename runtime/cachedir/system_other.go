//go:build !linux && !darwin && !freebsd && !windows

package cachedir

import "os"

func tryLock(*os.File, bool) bool { return true }

func diskSpace(string) (size, free int64) { return 0, 0 }
