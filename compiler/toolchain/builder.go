package toolchain

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rddc/rddc"
)

// A Builder turns generated packages into static binaries.
type Builder struct {
	Dir    string    // the cache directory
	Notice io.Writer // told when a build will be slow
}

// How many job binaries the cache keeps.
const keptJobs = 64

// Build writes the binary of a main package to output, for the platform that GOOS
// and GOARCH name.
func (b Builder) Build(ctx context.Context, files map[string][]byte, output string) error {
	output, err := filepath.Abs(output)
	if err != nil {
		return err
	}
	return b.build(ctx, rddc.Source(), files, output)
}

// Cached returns the path of a binary of a main package for this machine. It builds
// one only if the cache has none.
func (b Builder) Cached(ctx context.Context, files map[string][]byte) (string, error) {
	source := rddc.Source()
	settings := map[string][]byte{"source": []byte(digest(source)), "job": []byte(digest(files))}
	for _, name := range []string{"GOEXPERIMENT", "GOTOOLCHAIN", "GOAMD64", "GOARM64"} {
		settings[name] = []byte(os.Getenv(name))
	}
	dir := filepath.Join(b.Dir, "jobs")
	binary := filepath.Join(dir, digest(settings)+".exe") // Windows needs the suffix, and the others do not mind it
	if now := time.Now(); os.Chtimes(binary, now, now) == nil {
		return binary, nil
	}
	err := createWhole(binary, func(path string) error {
		return b.build(ctx, source, files, path, ThisMachine...)
	})
	evict(dir)
	return binary, err
}

func (b Builder) build(ctx context.Context, source, files map[string][]byte, output string, env ...string) error {
	module := filepath.Join(b.Dir, "source", digest(source))
	if _, err := os.Stat(module); err != nil {
		_, _ = fmt.Fprintln(b.Notice, "rddc: building the runtime for the first time, which can take a minute")
		if err := createWhole(module, func(path string) error { return WriteFiles(path, source) }); err != nil {
			return err
		}
	}
	// The job is a package of the unpacked module, so it needs no go.mod of its own.
	job, err := os.MkdirTemp(module, "job")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(job) }()
	if err := WriteFiles(job, files); err != nil {
		return err
	}
	// Named as files, the package has no path, so the folder's name is not in the binary.
	return Link(ctx, job, append(env, "GOWORK=off"), output, append([]string{"-mod=readonly"}, slices.Sorted(maps.Keys(files))...)...)
}

// createWhole lets create make a file or folder under another name, and then renames
// it, so that other processes see all of it or nothing.
func createWhole(path string, create func(path string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), "new")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	made := filepath.Join(scratch, filepath.Base(path))
	if err := create(made); err != nil {
		return err
	}
	err = os.Rename(made, path)
	if _, missing := os.Stat(path); missing == nil { // perhaps by another process
		return nil
	}
	return err
}

// evict removes the binaries that were used longest ago. Failing only wastes space.
func evict(dir string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.exe"))
	used := map[string]time.Time{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			used[path] = info.ModTime()
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return used[b].Compare(used[a]) })
	for _, path := range paths[min(len(paths), keptJobs):] {
		_ = os.Remove(path)
	}
}

func digest(files map[string][]byte) string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(sum, "%q %d\n%s", name, len(files[name]), files[name])
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}
