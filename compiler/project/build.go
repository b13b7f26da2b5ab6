package project

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/toolchain"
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
		if p.DepOnly && !source.HasJobs() && !source.Mentions("rddc generate") && !slices.Contains(p.GoFiles, GeneratedFile) {
			continue // any SQL that it has is for something else
		}
		if compiled, err = p.compile(source); err != nil {
			return nil, nil, err
		}
		path, err := filepath.Abs(filepath.Join(p.Dir, GeneratedFile))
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
	compiled, overlay, err := Overlay(ctx, dir, env)
	if err != nil {
		return err
	}
	if compiled.Name != "main" {
		return fmt.Errorf("%s is package %s; only a main package can be built as a job", dir, compiled.Name)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	linked, err := compiled.Linking(services)
	if err != nil {
		return err
	}
	for name, source := range linked {
		overlay[filepath.Join(dir, "rddc_gen_"+name)] = source
	}
	scratch, err := os.MkdirTemp("", "rddc")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	files, replace := map[string][]byte{}, map[string]string{}
	for path, source := range overlay {
		name := strconv.Itoa(len(files)) + ".go"
		files[name], replace[path] = source, filepath.Join(scratch, name)
	}
	if files["overlay.json"], err = json.Marshal(map[string]any{"Replace": replace}); err != nil {
		return err
	}
	if err := toolchain.WriteFiles(scratch, files); err != nil {
		return err
	}
	if output, err = filepath.Abs(output); err != nil {
		return err
	}
	return toolchain.Link(ctx, dir, env, output, "-overlay="+filepath.Join(scratch, "overlay.json"), ".")
}
