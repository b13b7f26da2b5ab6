//go:build !unix

package store

import "os"

// mapFile reads the whole file. A mapping would stop other jobs from replacing it.
func mapFile(f *os.File, size int) ([]byte, error) {
	file := make([]byte, size)
	_, err := f.ReadAt(file, 0)
	return file, err
}

func unmapFile([]byte) error { return nil }
