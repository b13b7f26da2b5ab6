//go:build unix

package publish

import (
	"os"

	"golang.org/x/sys/unix"
)

// lockFolder returns a file that holds a lock on the folder until it is closed, or nil if
// there can be none now.
func lockFolder(path string) *os.File {
	folder, err := os.Open(path)
	if err == nil && unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		_ = folder.Close()
		return nil
	}
	return folder
}
