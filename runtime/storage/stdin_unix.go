//go:build unix

package storage

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func becomeStdin(file *os.File) error {
	return errors.Join(unix.Dup2(int(file.Fd()), int(os.Stdin.Fd())), file.Close())
}
