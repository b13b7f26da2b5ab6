//go:build !unix

package storage

import "os"

func becomeStdin(file *os.File) error {
	os.Stdin = file
	return nil
}
