package project

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rddc/rddc"
	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/toolchain"
	"github.com/rddc/rddc/runtime/job"
)

// Overlay compiles the package in a folder, and the packages of its module that it
// imports and that use rddc. It returns the first, and the generated files of all, by
// absolute path. It writes nothing.
func Overlay(ctx context.Context, dir string, env []string) (*compiler.Package, map[string][]byte, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, nil, err
	}
	packages, err := findWithImports(ctx, dir, ".")
	if err != nil {
		return nil, nil, err
	}
	settings, flags := toolchain.Settings()
	var compiled *compiler.Package
	overlay := map[string][]byte{}
	for _, p := range packages {
		source, err := p.parse(ctx, append(settings, env...), flags, overlay)
		if err != nil {
			return nil, nil, err
		}
		if p.DepOnly && !source.HasJobs() && !source.Mentions("rddc generate") && !slices.Contains(p.GoFiles, generatedFile) {
			continue // any SQL that it has is for something else
		}
		if compiled, err = p.compile(source); err != nil {
			return nil, nil, err
		}
		path, err := filepath.Abs(filepath.Join(p.Dir, generatedFile))
		if err != nil {
			return nil, nil, err
		}
		if overlay[path] = compiled.Source; compiled.Source == nil {
			overlay[path] = []byte("package " + p.Name + "\n") // hides a file that is left over
		}
	}
	return compiled, overlay, nil
}

// Build writes the static binary of the main package in a folder. If that uses rddc, it
// gets the services; see job.Service.
func Build(ctx context.Context, dir, output string, env, services []string) error {
	_, err := build(ctx, dir, output, env, services)
	return err
}

// build returns the generated files.
func build(ctx context.Context, dir, output string, env, services []string) (map[string][]byte, error) {
	compiled, overlay, err := Overlay(ctx, dir, env)
	if err != nil {
		return nil, err
	}
	if compiled.Name != "main" {
		return nil, fmt.Errorf("%s is package %s; only a main package can be built as a job", dir, compiled.Name)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	linked, err := compiled.Linking(services)
	if err != nil {
		return nil, err
	}
	for name, source := range linked {
		overlay[filepath.Join(dir, "rddc_gen_"+name)] = source
	}
	if output, err = filepath.Abs(output); err != nil {
		return nil, err
	}
	if !slices.Contains(services, job.Clustered) {
		return overlay, toolchain.Overlay(overlay).Link(ctx, dir, env, output, false, ".")
	}
	if linked == nil {
		return nil, fmt.Errorf("%s has no job and no query, so it has nothing to run on a cluster", dir)
	}
	scratch, err := os.MkdirTemp("", "rddc")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	flags, err := widenModule(ctx, dir, scratch)
	if err != nil {
		return nil, err
	}
	return overlay, toolchain.Overlay(overlay).Link(ctx, dir, env, output, true, append(flags, ".")...)
}

// widenModule returns flags under which a build may use all that rddc requires, though go mod
// tidy has dropped it from the module. They change only copies of its files, in a folder.
func widenModule(ctx context.Context, dir, scratch string) (flags []string, _ error) {
	out, err := toolchain.Go(ctx, dir, nil, "env", "GOMOD", "GOWORK")
	if err != nil {
		return nil, err
	}
	path, workspace, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	if workspace != "" && workspace != "off" {
		return nil, nil // which may use all that any of its modules requires
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	sums, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "go.sum")) // it may have none
	if err := toolchain.WriteFiles(scratch, map[string][]byte{"go.mod": module, "go.sum": sums}); err != nil {
		return nil, err
	}
	return []string{"-modfile=" + filepath.Join(scratch, "go.mod"), "-mod=mod"}, addSums(filepath.Join(scratch, "go.sum"), rddc.Source()["go.sum"])
}
