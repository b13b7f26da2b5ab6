// Package rddc holds the module's own source. The command unpacks it to build jobs
// against the runtime that it was itself built with, wherever it is installed.
package rddc

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
)

//go:embed go.mod go.sum source.go cmd codegen compiler ir runtime templates
var source embed.FS

// Module is the module's path.
const Module = "github.com/rddc/rddc"

// Source returns the files that are needed to build the command and jobs, by their
// slash-separated paths. Tests are left out.
func Source() map[string][]byte { return read(".") }

// What jobs are built against.
var runtimeRoots = []string{"go.mod", "go.sum", "runtime"}

// Runtime returns the part of Source that is needed to build jobs.
func Runtime() map[string][]byte { return read(runtimeRoots...) }

// RuntimeDigest stands for the files of Runtime, and for the code that builds jobs from them.
// Each run needs it, so it copies no file whole.
var RuntimeDigest = sync.OnceValue(func() string {
	sum, buffer := xxh3.New(), make([]byte, 16<<10)
	walk(append([]string{"compiler/toolchain"}, runtimeRoots...), func(path string) {
		file, _ := source.Open(path)
		size, _ := io.CopyBuffer(sum, file, buffer)
		_, _ = fmt.Fprintln(sum, path, size)
	})
	return fmt.Sprintf("%x", sum.Sum128().Bytes())
})

func read(roots ...string) map[string][]byte {
	files := map[string][]byte{}
	walk(roots, func(path string) { files[path], _ = source.ReadFile(path) })
	return files
}

// walk visits the files in order. Being embedded, they cannot fail.
func walk(roots []string, visit func(path string)) {
	for _, root := range roots {
		_ = fs.WalkDir(source, root, func(path string, entry fs.DirEntry, _ error) error {
			if entry.Name() == "testdata" {
				return fs.SkipDir
			}
			if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
				visit(path)
			}
			return nil
		})
	}
}
