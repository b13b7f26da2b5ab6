package dsl

import (
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/diag"
)

// This file tells the generator which names the user's package has taken.

// Identifiers returns every name that the package's files use. Generated code that
// holds copies of them keeps clear of all, so that nothing is shadowed either way.
func (p *Package) Identifiers() []string {
	names := map[string]bool{}
	for _, file := range p.files {
		imported := map[string]bool{}
		for _, path := range importsOf(file) {
			imported[filepath.Base(path)] = true
		}
		var visit func(ast.Node) bool
		visit = func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ImportSpec:
				return false
			case *ast.SelectorExpr: // neither a field nor a package is in the way
				if id, ok := node.X.(*ast.Ident); !ok || !imported[id.Name] {
					ast.Inspect(node.X, visit)
				}
				return false
			case *ast.Ident:
				names[node.Name] = names[node.Name] || node != file.Name && !node.IsExported()
			}
			return true
		}
		ast.Inspect(file, visit)
	}
	maps.DeleteFunc(names, func(_ string, taken bool) bool { return !taken })
	return slices.Sorted(maps.Keys(names))
}

// Declared returns the names that the package's own files declare at the top level.
func (p *Package) Declared() (names []string) {
	for _, id := range p.declarations() {
		names = append(names, id.Name)
	}
	return names
}

// CheckPredeclared reports the declarations that hide what generated code needs of Go's own.
func (p *Package) CheckPredeclared() error {
	var problems diag.List
	for _, id := range p.declarations() {
		if slices.Contains(predeclared, id.Name) {
			problems = append(problems, p.problem(id.Pos(), fmt.Sprintf("this hides Go's own %s, which generated code uses", id.Name), "rename it"))
		}
	}
	return problems.Err()
}

var predeclared = strings.Fields("append len nil true false error string bool byte float32 float64 int int8 int16 int32 int64 uint8 uint16 uint32 uint64")

func (p *Package) declarations() (names []*ast.Ident) {
	for _, file := range slices.Concat(p.files, p.others) {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				if node.Recv == nil {
					names = append(names, node.Name)
				}
			case *ast.TypeSpec:
				names = append(names, node.Name)
			case *ast.ValueSpec:
				names = append(names, node.Names...)
			}
			return false
		})
	}
	return names
}
