package publish

import (
	"os"

	"golang.org/x/sys/unix"
)

// exchange swaps two paths in one step.
func exchange(a, b string) error {
	return os.NewSyscallError("rename", unix.RenamexNp(a, b, unix.RENAME_SWAP))
}
