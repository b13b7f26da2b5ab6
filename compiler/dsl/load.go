// Package dsl is the front end for Go. It reads a user's package, finds its jobs
// through the type checker, and describes the twin of each: the same driver code,
// calling fused kernels in place of transformations.
package dsl

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/rddc/rddc/compiler/diag"
)

const (
	runtimePath = "github.com/rddc/rddc/runtime/"
	rddPath     = runtimePath + "rdd"
	fusedPath   = runtimePath + "fused"
)

// Config says where a package is, and how the go command is to see what it imports.
type Config struct {
	Dir, Path string
	Name      string
	Files     []string // the user's own Go files that a build would use, by name
	Others    []string // tests, and files for other platforms
	Env       []string
	Flags     []string
	Overlay   map[string][]byte // by absolute path
}

// A Package is a user's Go package. It is type-checked only if it has to be.
type Package struct {
	config  Config
	ctx     context.Context
	fset    *token.FileSet
	files   []*ast.File
	others  []*ast.File
	texts   map[string]string // by file name
	syntax  diag.List
	imports map[string]*packages.Package // nil until loaded
	goFuncs *goFuncs
}

// Parse reads the package's files. Mistakes in them are reported only when it matters.
func Parse(ctx context.Context, config Config) (*Package, error) {
	p := &Package{config: config, ctx: ctx, fset: token.NewFileSet(), texts: map[string]string{}}
	for i, name := range slices.Concat(config.Files, config.Others) {
		text, err := os.ReadFile(filepath.Join(config.Dir, name))
		if err != nil {
			return nil, err
		}
		p.texts[name] = string(text)
		file, err := parser.ParseFile(p.fset, name, text, parser.SkipObjectResolution)
		if i >= len(config.Files) {
			if file.Name.Name == config.Name {
				p.others = append(p.others, file)
			}
			continue
		}
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			p.syntax = append(p.syntax, diag.At(name, p.texts[name], list[0].Pos.Offset, list[0].Msg, ""))
		}
		p.files = append(p.files, file)
	}
	return p, nil
}

// HasJobs reports whether the package may declare a job. It needs no types.
func (p *Package) HasJobs() bool {
	return slices.ContainsFunc(p.files, func(file *ast.File) bool {
		if !slices.Contains(importsOf(file), rddPath) {
			return false
		}
		for node := range ast.Preorder(file) {
			if id, ok := node.(*ast.Ident); ok && id.Name == "NewJob" {
				return true
			}
		}
		return false
	})
}

// Mentions reports whether one of the package's files holds the text.
func (p *Package) Mentions(text string) bool {
	return slices.ContainsFunc(p.config.Files, func(name string) bool { return strings.Contains(p.texts[name], text) })
}

func importsOf(file *ast.File) (paths []string) {
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		paths = append(paths, path)
	}
	return paths
}

// load reads the types of all that the package, or a generated API, imports.
func (p *Package) load() error {
	if len(p.syntax) > 0 || p.imports != nil {
		return p.syntax.Err()
	}
	paths := map[string]bool{rddPath: true, "context": true, "iter": true, "time": true}
	for _, file := range p.files {
		for _, path := range importsOf(file) {
			paths[path] = true
		}
	}
	delete(paths, "C")
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.NeedName | packages.NeedTypes, Context: p.ctx, Dir: p.config.Dir, Fset: p.fset,
		Env: append(os.Environ(), p.config.Env...), BuildFlags: p.config.Flags, Overlay: p.config.Overlay,
	}, slices.Sorted(maps.Keys(paths))...)
	if err != nil {
		return fmt.Errorf("reading the imports of %s: %w", p.config.Path, err)
	}
	p.imports = map[string]*packages.Package{}
	for _, imported := range loaded {
		p.imports[imported.PkgPath] = imported
	}
	return nil
}

// Import implements types.Importer.
func (p *Package) Import(path string) (*types.Package, error) {
	switch imported := p.imports[path]; {
	case path == "unsafe":
		return types.Unsafe, nil
	case imported == nil:
		return nil, errors.New("not found")
	case len(imported.Errors) > 0:
		return nil, errors.New(imported.Errors[0].Msg)
	default:
		return imported.Types, nil
	}
}

// check type-checks the package with the exported declarations of its generated
// API, if there is one yet, and returns the mistakes in the user's own files.
func (p *Package) check(api []byte) (*types.Package, *types.Info, diag.List) {
	files := slices.Clip(p.files)
	if stubs, err := parser.ParseFile(p.fset, "", api, parser.SkipObjectResolution); api != nil && err == nil {
		files = append(files, withoutBodies(stubs))
	}
	var problems diag.List
	config := types.Config{Importer: p, FakeImportC: true, Error: func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok && p.position(e.Pos).Filename != "" {
			problems = append(problems, p.problem(e.Pos, e.Msg, ""))
		}
	}}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
	}
	checked, _ := config.Check(p.config.Path, p.fset, files, info) // the errors have been collected
	return checked, info, problems
}

func withoutBodies(file *ast.File) *ast.File {
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		if f, ok := decl.(*ast.FuncDecl); ok {
			f.Body = &ast.BlockStmt{}
			return !f.Name.IsExported()
		}
		return decl.(*ast.GenDecl).Tok == token.VAR
	})
	return file
}

// position ignores the user's own line directives, so that offsets fit the text.
func (p *Package) position(pos token.Pos) token.Position { return p.fset.PositionFor(pos, false) }

func (p *Package) problem(pos token.Pos, message, hint string) *diag.Diagnostic {
	at := p.position(pos)
	return diag.At(at.Filename, p.texts[at.Filename], at.Offset, message, hint)
}
