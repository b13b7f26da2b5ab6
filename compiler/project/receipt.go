package project

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/rddc/rddc/compiler/catalog"
	"github.com/rddc/rddc/compiler/toolchain"
)

// Asking the go command whether a binary is up to date, and compiling its jobs first, takes
// far longer than a small job does. So a binary that is kept has a receipt of all that went
// into it and can be edited.

// A receipt has a digest of some files, and of the sources in some folders.
type receipt struct {
	Folders, Files []string
	Digest         string
}

// Setting stands for what decides, besides the sources, what Refresh builds from a folder.
func Setting(dir string, services []string) string {
	parts := append([]string{dir}, services...)
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "GO") && !slices.Contains([]string{"GOGC", "GOMEMLIMIT", "GOMAXPROCS", "GOTRACEBACK"}, name) {
			parts = append(parts, variable)
		}
	}
	slices.Sort(parts)
	return fmt.Sprintf("%q", parts)
}

// Refresh is [Build] for this machine, unless the binary is up to date. The binary must be
// for one Setting alone. It reports whether it built.
func Refresh(ctx context.Context, dir, binary string, services []string) (built bool, _ error) {
	path := binary + ".json"
	var r receipt
	if text, err := os.ReadFile(path); err == nil && json.Unmarshal(text, &r) == nil {
		if digest, _ := r.digest(identify(binary)); digest == r.Digest {
			return false, nil
		}
		_ = os.Remove(path) // if it stays, it still does not match
	}
	started := time.Now()
	fresh := fmt.Sprint(binary, ".", os.Getpid()) // another run may be building other sources
	defer func() { _ = os.Remove(fresh) }()
	overlay, err := build(ctx, dir, fresh, toolchain.ThisMachine, services)
	if err != nil {
		return true, err
	}
	made := identify(fresh)
	if err := os.Rename(fresh, binary); err != nil {
		return true, err
	}
	// Without a receipt, the next run is only slower.
	if r, ok := receiptFor(ctx, dir, overlay); ok {
		var edited time.Time
		const tick = 20 * time.Millisecond // by which a file's time may lag the clock
		if r.Digest, edited = r.digest(made); edited.Before(started.Add(-tick)) {
			text, _ := json.Marshal(r)
			_ = os.WriteFile(path, text, 0o600)
		}
	}
	return true, nil
}

// receiptFor lists what a build has read, but for the standard library and downloaded modules.
// It fails if that is not just some files.
func receiptFor(ctx context.Context, dir string, generated map[string][]byte) (r receipt, ok bool) {
	env, _ := toolchain.Settings()
	env = append(env, toolchain.ThisMachine...)
	out, err := toolchain.Go(ctx, dir, env, "env", "-json", "GOFLAGS", "GOENV", "GOROOT", "GOWORK")
	var settings map[string]string
	if err != nil || json.Unmarshal(out, &settings) != nil ||
		slices.ContainsFunc([]string{"-overlay", "-modfile", "-toolexec", "-pgo"}, func(flag string) bool { return strings.Contains(settings["GOFLAGS"], flag) }) {
		return r, false
	}
	r.Files = []string{settings["GOENV"], settings["GOWORK"], filepath.Join(settings["GOROOT"], "VERSION")}
	if dir, err = filepath.Abs(dir); err != nil {
		return r, false
	}
	for at := dir; !slices.Contains(r.Files, filepath.Join(at, "go.mod")); at = filepath.Dir(at) { // also those that are not there yet
		r.Files = append(r.Files, filepath.Join(at, "go.mod"), filepath.Join(at, "go.work"), filepath.Join(at, "vendor", "modules.txt"))
	}
	args := []string{"list", "-e", "-deps", "-json=Dir,Standard,Module,EmbedPatterns,EmbedFiles", "--", "."}
	if out, err = toolchain.Go(ctx, dir, env, append(args, importsIn(generated)...)...); err != nil {
		return r, false
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p struct {
			Dir                       string
			Standard                  bool
			Module                    struct{ Dir, GoMod, Sum string }
			EmbedPatterns, EmbedFiles []string
		}
		if decoder.Decode(&p) != nil {
			return r, false
		}
		if p.Standard || p.Module.Sum != "" && p.Module.Dir != "" {
			continue
		}
		if p.Dir == "" || !slices.Equal(p.EmbedPatterns, p.EmbedFiles) {
			return r, false
		}
		r.Folders, r.Files = append(r.Folders, p.Dir), append(r.Files, p.Module.GoMod)
		for _, name := range p.EmbedFiles {
			r.Files = append(r.Files, filepath.Join(p.Dir, name))
		}
	}
	slices.Sort(r.Files)
	r.Files = slices.Compact(r.Files)
	return r, true
}

func importsIn(sources map[string][]byte) (paths []string) {
	for _, source := range sources {
		file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly) // it has been built
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			paths = append(paths, path)
		}
	}
	return paths
}

// identify tells one binary from another by its start, where Go puts a hash of the whole.
// Its time would not do: that is the time of its last use.
func identify(binary string) xxh3.Uint128 {
	start := make([]byte, 32<<10)
	if file, err := os.Open(binary); err == nil {
		_, _ = io.ReadFull(file, start)
		_ = file.Close()
	}
	return xxh3.Hash128(start)
}

// digest covers the files as they are now, the binary, and the two programs that made it.
// It also returns when the last of the files was changed.
func (r receipt) digest(binary xxh3.Uint128) (digest string, edited time.Time) {
	sum, paths := xxh3.New(), slices.Clone(r.Files)
	note := func(info os.FileInfo, err error) {
		if err == nil && info.ModTime().After(edited) {
			edited = info.ModTime()
		}
	}
	for _, folder := range r.Folders {
		entries, _ := os.ReadDir(folder) // one that has gone has no files
		note(os.Stat(folder))
		for _, entry := range entries {
			if isSource(entry.Name()) {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	var text bytes.Buffer
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		text.Reset()
		_, err = text.ReadFrom(file)
		_, _ = fmt.Fprintln(sum, path, xxh3.Hash128(text.Bytes()), err)
		note(file.Stat())
		_ = file.Close()
	}
	self, _ := os.Executable()
	goCommand, _ := exec.LookPath("go")
	for _, program := range []string{self, goCommand} {
		if info, err := os.Stat(program); err == nil {
			_, _ = fmt.Fprintln(sum, program, info.Size(), info.ModTime().UnixNano())
		}
	}
	_, _ = fmt.Fprintln(sum, binary)
	return fmt.Sprintf("%x", sum.Sum128().Bytes()), edited
}

func isSource(name string) bool {
	return name == catalog.FileName ||
		slices.Contains([]string{".go", ".sql", ".s", ".h", ".syso", ".pgo"}, filepath.Ext(name)) && !strings.HasSuffix(name, "_test.go")
}
