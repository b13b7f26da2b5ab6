// Package project works on users' Go modules: it sets them up for rddc, and keeps
// the generated code of their packages up to date.
package project

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/dsl"
	"github.com/rddc/rddc/compiler/toolchain"
)

// A Package is a folder of a user's module.
type Package struct {
	Dir               string // relative to the working directory, if it can be
	Name, ImportPath  string
	GoFiles, CgoFiles []string
	DepOnly           bool // only imported by those that were asked for
}

// Find returns the packages that the patterns name, as the go command reads them.
// Each comes after those that it imports.
func Find(ctx context.Context, patterns []string) ([]Package, error) {
	packages, err := findWithImports(ctx, "", patterns...)
	return slices.DeleteFunc(packages, func(p Package) bool { return p.DepOnly }), err
}

// findWithImports also returns the packages of the user's module that those import.
func findWithImports(ctx context.Context, dir string, patterns ...string) ([]Package, error) {
	args := []string{"list", "-e", "-deps", "-json=Dir,Name,ImportPath,GoFiles,CgoFiles,DepOnly,Module,Error", "--"}
	out, err := toolchain.Go(ctx, dir, nil, append(args, patterns...)...)
	if err != nil {
		return nil, err
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	var packages []Package
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var listed struct {
			Package
			Module struct{ Main bool }
			Error  struct{ Err string }
		}
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		if listed.DepOnly && !listed.Module.Main {
			continue
		}
		if listed.Dir == "" {
			return nil, errors.New(listed.Error.Err)
		}
		if listed.Name == "" { // a folder of SQL alone
			if listed.Name = filepath.Base(listed.Dir); !token.IsIdentifier(listed.Name) {
				return nil, fmt.Errorf("%s: add a Go file that names the package", listed.Dir)
			}
		}
		if relative, err := filepath.Rel(here, listed.Dir); err == nil {
			listed.Dir = relative
		}
		packages = append(packages, listed.Package)
	}
	return packages, nil
}

// filesEnding returns the names of the package's files that have the suffix, less
// those that the go command would pass over.
func (p Package) filesEnding(suffix string) (names []string, err error) {
	entries, err := os.ReadDir(p.Dir)
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && strings.HasSuffix(name, suffix) && name[0] != '.' && name[0] != '_' {
			names = append(names, name)
		}
	}
	return names, err
}

var annotation = regexp.MustCompile(`(?m)^\s*--\s*name:`)

// script returns the package's SQL files by name, those without queries first, so
// that schema.sql comes before queries.sql. Names and line ends are made the same on
// every machine, because both reach the generated code.
func (p Package) script() ([]compiler.File, error) {
	names, err := p.filesEnding(".sql")
	if err != nil {
		return nil, err
	}
	var declarations, queries []compiler.File
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			return nil, err
		}
		if file := (compiler.File{Name: name, Text: strings.ReplaceAll(string(text), "\r\n", "\n")}); annotation.Match(text) {
			queries = append(queries, file)
		} else {
			declarations = append(declarations, file)
		}
	}
	return slices.Concat(declarations, queries), nil
}

// parse reads the user's own Go files.
func (p Package) parse(ctx context.Context, env, flags []string, overlay map[string][]byte) (*dsl.Package, error) {
	config := dsl.Config{Dir: p.Dir, Path: p.ImportPath, Name: p.Name, Env: env, Flags: flags, Overlay: overlay}
	names, err := p.filesEnding(".go")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		switch {
		case name == generatedFile: // never read, so that broken output cannot block its own repair
		case slices.Contains(p.GoFiles, name) || slices.Contains(p.CgoFiles, name):
			config.Files = append(config.Files, name)
		default:
			config.Others = append(config.Others, name)
		}
	}
	return dsl.Parse(ctx, config)
}
