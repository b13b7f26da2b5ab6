// Package rddc holds the module's own source. The command unpacks it to build jobs
// against the runtime that it was itself built with, wherever it is installed.
package rddc

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed go.mod go.sum source.go cmd codegen compiler ir runtime templates
var source embed.FS

// Module is the module's path.
const Module = "github.com/rddc/rddc"

// Source returns the files that are needed to build the command and jobs, by their
// slash-separated paths. Tests are left out.
func Source() map[string][]byte {
	files := map[string][]byte{}
	_ = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, _ error) error { // embedded files cannot fail
		if entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			files[path], _ = source.ReadFile(path)
		}
		return nil
	})
	return files
}
