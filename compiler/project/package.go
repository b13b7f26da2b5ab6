// Package project works on users' Go modules: it sets them up for rddc, and keeps
// the generated code of their packages up to date.
package project

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/toolchain"
)

// A Package is a folder of a user's module.
type Package struct {
	Dir  string // relative to the working directory, if it can be
	Name string
}

// Find returns the packages that the patterns name, as the go command reads them.
func Find(ctx context.Context, patterns []string) ([]Package, error) {
	out, err := toolchain.Go(ctx, "", nil, append([]string{"list", "-e", "-find", "-json=Dir,Name,Error", "--"}, patterns...)...)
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
			Error struct{ Err string }
		}
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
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

// declared returns the names that the user's own files declare, whatever
// their build tags. It takes what it can from a file that does not parse.
func (p Package) declared() (taken []string, err error) {
	names, err := p.filesEnding(".go")
	for _, name := range names {
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if name == GeneratedFile || file == nil || file.Name.Name != p.Name {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				if node.Recv == nil {
					taken = append(taken, node.Name.Name)
				}
			case *ast.TypeSpec:
				taken = append(taken, node.Name.Name)
			case *ast.ValueSpec:
				for _, name := range node.Names {
					taken = append(taken, name.Name)
				}
			}
			return false
		})
	}
	return taken, err
}
