package toolchain

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc"
	"github.com/rddc/rddc/runtime/cachedir"
)

// A Builder turns generated packages into static binaries.
type Builder struct{ Cache cachedir.Dir }

// Build writes the binary of a main package to output, for the platform that GOOS
// and GOARCH name.
func (b Builder) Build(ctx context.Context, files map[string][]byte, output string) error {
	output, err := filepath.Abs(output)
	if err != nil {
		return err
	}
	defer b.Cache.Trim()
	return b.build(ctx, files, output, false)
}

// Run calls run with a binary of a main package for this machine. It builds one only
// if the cache has none.
func (b Builder) Run(ctx context.Context, files map[string][]byte, run func(binary string, built bool) error) error {
	built := false
	start := func(binary string) error { return run(binary, built) }
	return b.Keep(ctx, digest(files)+userSettings()+b.goVersion(ctx)+rddc.RuntimeDigest(), start, func(entry cachedir.Entry, binary string) (bool, error) {
		if _, err := os.Stat(binary); err == nil {
			return false, nil
		}
		built = true
		return true, createWhole(entry, binary, func(path string) error { return b.build(ctx, files, path, true) })
	})
}

// Prepare starts on what Run will need whatever its files are, which takes as long as planning.
func Prepare() { go rddc.RuntimeDigest() }

// userSettings returns those of the environment that change what the go command builds.
func userSettings() (text string) {
	for _, name := range []string{"GOEXPERIMENT", "GOTOOLCHAIN", "GOAMD64", "GOARM64"} {
		text += strconv.Quote(os.Getenv(name))
	}
	return text
}

// SourceDigest stands for all of this rddc's source.
func SourceDigest() string { return digest(rddc.Source()) }

// module is where the runtime's source is unpacked.
func (b Builder) module() cachedir.Entry {
	return b.Cache.Entry(cachedir.Source, rddc.RuntimeDigest(), "")
}

// Keep lets update bring the cache's binary for a key up to date, and then calls run.
// No other process evicts the binary meanwhile.
func (b Builder) Keep(ctx context.Context, key string, run func(binary string) error, update func(entry cachedir.Entry, binary string) (built bool, err error)) error {
	entry := b.Cache.Entry(cachedir.Jobs, key, "")
	release, err := entry.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	binary := entry.Path + ".exe" // Windows needs the suffix, and the others do not mind it
	built, err := update(entry, binary)
	if cachedir.Touch(binary); built && err == nil {
		err = makePrivate(binary)
		b.Cache.Trim()
	}
	if err != nil {
		return err
	}
	return run(binary)
}

// build makes a binary to keep, or else one that is to be run here and now.
func (b Builder) build(ctx context.Context, files map[string][]byte, output string, toRun bool) error {
	if _, err := exec.LookPath("go"); err != nil {
		return errNoGo
	}
	module := b.module()
	release, err := module.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	_, err = os.Stat(module.Path)
	first := err != nil
	if first {
		b.Cache.Noticef("building the runtime for the first time, which can take a minute")
		if err := createWhole(module, module.Path, unpack); err != nil {
			return err
		}
	}
	cachedir.Touch(module.Path)
	job, err := os.MkdirTemp(module.Unfinished())
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(job) }()
	if err := WriteFiles(job, files); err != nil {
		return err
	}
	imports, err := importsOf(files)
	if err != nil {
		return err
	}
	env, _ := Settings()
	if env = append(env, "GOWORK=off"); toRun {
		env = append(env, ThisMachine...)
	}
	names := slices.Sorted(maps.Keys(files))
	if toRun && callsToolsDirectly {
		tools, err := b.toolsFor(ctx, module, env, imports, first)
		if err != nil || tools.link(ctx, job, names, output) == nil {
			return err
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		tools.forget()
	}
	if !first {
		b.announce(ctx, module.Path, env, imports)
	}
	// Named as files, the package has no path, so the folder's name is not in the binary.
	// It needs no go.mod of its own, but takes that of the working directory.
	args := []string{"-mod=readonly"}
	for _, name := range names {
		args = append(args, filepath.Join(job, name))
	}
	return Overlay{}.Link(ctx, module.Path, env, output, slices.Contains(imports, rddc.Module+"/runtime/cluster"), args...)
}

func unpack(dir string) error {
	if err := WriteFiles(dir, rddc.Runtime()); err != nil {
		return err
	}
	return cachedir.NoteSize(dir)
}

// createWhole lets create make a file or folder of an entry under another name, and
// then renames it, so that other processes see all of it or nothing.
func createWhole(entry cachedir.Entry, path string, create func(path string) error) error {
	scratch, err := os.MkdirTemp(entry.Unfinished())
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	made := filepath.Join(scratch, filepath.Base(path))
	if err := create(made); err != nil {
		return err
	}
	if err := makePrivate(made); err != nil {
		return err
	}
	err = os.Rename(made, path)
	if _, missing := os.Stat(path); missing == nil { // perhaps by another process
		return nil
	}
	return err
}

// makePrivate takes a file, or all in a folder, from other users.
func makePrivate(root string) error {
	return filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return os.Chmod(path, info.Mode().Perm()&0o700)
	})
}

func digest(files map[string][]byte) string {
	sum := xxh3.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintf(sum, "%q %d\n", name, len(files[name]))
		_, _ = sum.Write(files[name])
	}
	return fmt.Sprintf("%x", sum.Sum128().Bytes())
}
