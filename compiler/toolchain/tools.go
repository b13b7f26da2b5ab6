package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/watch"
)

// The go command takes a fifth of a query's build to find that the runtime has not changed,
// and the unpacked source never does. So the command is asked once where the compiled
// packages lie, and its compiler and linker are then called directly. If that fails for any
// reason, such as a cleaned build cache, the caller falls back on the go command.

// Other systems need flags that only the go command knows.
const callsToolsDirectly = runtime.GOOS == "linux"

// tools are what is remembered of a Go installation.
type tools struct {
	Env      map[string]string
	Packages map[string]string // the file of each, and of all that it imports

	path string // where this is kept
}

// toolsFor returns the tools that can link the given imports.
func (b Builder) toolsFor(ctx context.Context, module cachedir.Entry, env, imports []string, announced bool) (*tools, error) {
	command, _ := commandIdentity()
	which := digest(map[string][]byte{command: []byte(b.goVersion(ctx) + os.Getenv("GOCACHE"))})
	t := &tools{Packages: map[string]string{}, path: module.Path + "." + which + ".json"}
	if text, err := os.ReadFile(t.path); err == nil && json.Unmarshal(text, t) == nil &&
		!slices.ContainsFunc(imports, func(path string) bool { return t.Packages[path] == "" }) {
		return t, nil
	}
	if !announced {
		b.announce(ctx, module.Path, env, imports)
	}
	settings, err := list(ctx, module.Path, env, "-export", `-f={{with .Export}}{{$.ImportPath}}={{.}}{{end}}`, imports)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(settings)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		t.Packages[path] = file
	}
	if settings, err = Go(ctx, module.Path, env, "env", "-json", "GOTOOLDIR", "GOOS", "GOARCH", "GOEXPERIMENT", "GOAMD64", "GOARM64", "GOFIPS140"); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(settings, &t.Env); err != nil {
		return nil, err
	}
	t.remember(module)
	return t, nil
}

// remember fails in silence, since that only costs time.
func (t *tools) remember(module cachedir.Entry) {
	text, _ := json.Marshal(t) // of strings alone
	t.forget()
	_ = createWhole(module, t.path, func(path string) error { return os.WriteFile(path, text, 0o600) })
}

func (t *tools) forget() { _ = os.Remove(t.path) }

// link builds the main package whose files are in dir.
func (t *tools) link(ctx context.Context, dir string, files []string, output string) error {
	var config strings.Builder
	for path, file := range t.Packages {
		fmt.Fprintf(&config, "packagefile %s=%s\n", path, file)
	}
	if err := os.WriteFile(filepath.Join(dir, "importcfg"), []byte(config.String()), 0o600); err != nil {
		return err
	}
	err := t.run(ctx, dir, "compile", slices.Concat([]string{
		"-p=main", "-o=main.a", "-pack", "-importcfg=importcfg", "-complete", "-dwarf=false", "-trimpath=" + dir,
		"-c=" + strconv.Itoa(min(runtime.GOMAXPROCS(0), 8)),
	}, files))
	if err != nil {
		return err
	}
	return t.run(ctx, dir, "link", []string{"-o=" + output, "-importcfg=importcfg", "-s", "-w", "main.a"})
}

func (t *tools) run(ctx context.Context, dir, tool string, args []string) error {
	cmd := exec.CommandContext(ctx, filepath.Join(t.Env["GOTOOLDIR"], tool), args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOGC="+cmp.Or(os.Getenv("GOGC"), "200"))
	for name, value := range t.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd.Run()
}

// importsOf returns the packages that some generated files import.
func importsOf(files map[string][]byte) ([]string, error) {
	paths := map[string]bool{}
	for name, text := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			paths[strings.Trim(spec.Path.Value, `"`)] = true
		}
	}
	return slices.Sorted(maps.Keys(paths)), nil
}

// list runs "go list" on some packages and all that they import, as a job would compile them.
func list(ctx context.Context, dir string, env []string, mode, format string, packages []string) ([]byte, error) {
	_, flags := Settings()
	return Go(ctx, dir, env, slices.Concat([]string{"list", "-mod=readonly", "-deps", mode, format}, flags, packages)...)
}

// announce says so if some packages are not in Go's build cache, since they take a while.
func (b Builder) announce(ctx context.Context, dir string, env, packages []string) {
	if b.Cache.Notice == nil {
		return
	}
	reasons, _ := list(ctx, dir, env, "-e", "-f={{.StaleReason}}", packages) // the build will say what is wrong
	missing := 0
	for reason := range strings.Lines(string(reasons)) {
		if reason != "\n" && !strings.Contains(reason, "available in build cache") {
			missing++
		}
	}
	if missing > 0 {
		b.Cache.Noticef("compiling %s that Go has not built before, which is done only once", watch.Quantity(missing, "package"))
	}
}
