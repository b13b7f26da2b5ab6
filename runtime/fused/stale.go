package fused

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

// Digest identifies the text of a source file, whatever its line ends.
func Digest(text []byte) string {
	return fmt.Sprintf("%016x", xxh3.Hash(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
}

// Stale returns a check that the files that a program was built from are those that
// its twins were copied from.
func Stale(built fs.FS, copied map[string]string) func() error {
	return sync.OnceValue(func() error {
		for _, name := range slices.Sorted(maps.Keys(copied)) {
			if text, err := fs.ReadFile(built, name); err != nil || Digest(text) != copied[name] {
				return fmt.Errorf("%s has changed since its jobs were compiled; run go generate", name)
			}
		}
		return nil
	})
}
