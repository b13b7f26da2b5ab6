// Package closures rewrites Go source so that its function values can be sent to the
// workers of a cluster. Package runtime/cluster/closure says what it writes, and why.
//
// It needs no types, so it costs a build no more than parsing. It adds no line.
package closures

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

const (
	registry     = "rddcClosure"
	registryPath = "github.com/rddc/rddc/runtime/cluster/closure"
)

// A File is Go source that is being rewritten.
type File struct {
	text   []byte
	tokens *token.File
	syntax *ast.File
	edits  []edit
}

// An edit inserts text.
type edit struct {
	at   token.Pos
	text string
}

// Parse starts on a file.
func Parse(name string, text []byte) (*File, error) {
	files := token.NewFileSet()
	syntax, err := parser.ParseFile(files, name, text, 0)
	if err != nil {
		return nil, err
	}
	return &File{text: text, tokens: files.File(syntax.Pos()), syntax: syntax}, nil
}

// Values adds the names that the file selects without calling them. Only a method with such
// a name is ever a function value.
func (f *File) Values(names map[string]bool) {
	ast.PreorderStack(f.syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok && !isCalled(selector, stack) {
			names[selector.Sel.Name] = true
		}
		return true
	})
}

// Rewrite returns the new text, or nil if it is the same. It declares the literals that may
// be sent, the methods that have one of the names, and perhaps the variables of the package.
func (f *File) Rewrite(values map[string]bool, globals bool) []byte {
	var declared []string
	for _, d := range f.syntax.Decls {
		f.literals(d)
		switch d := d.(type) {
		case *ast.FuncDecl:
			if d.Recv != nil && values[d.Name.Name] && !isGeneric(d) {
				receiver := "*new(" + f.source(d.Recv.List[0].Type) + ")"
				declared = append(declared, fmt.Sprintf("%s.Method((%s).%s, %[2]s)", registry, receiver, d.Name.Name))
			}
		case *ast.GenDecl:
			declared = append(declared, interfaceMethods(d, values)...)
			if names := variablesOf(d); globals && len(names) > 0 {
				declared = append(declared, fmt.Sprintf("%s.Globals = append(%[1]s.Globals, &%s)", registry, strings.Join(names, ", &")))
			}
		}
	}
	if len(f.edits)+len(declared) == 0 {
		return nil
	}
	f.insert(f.syntax.Name.End(), fmt.Sprintf("; import %s %s", registry, strconv.Quote(registryPath)))
	f.insert(f.syntax.FileEnd, "\nfunc init() { "+strings.Join(declared, "; ")+" }\n")
	slices.SortStableFunc(f.edits, func(a, b edit) int { return int(a.at - b.at) })
	var out []byte
	from := 0
	for _, e := range f.edits {
		to := f.tokens.Offset(e.at)
		out, from = append(append(out, f.text[from:to]...), e.text...), to
	}
	return out
}

func (f *File) insert(at token.Pos, text string) { f.edits = append(f.edits, edit{at, text}) }

func (f *File) source(n ast.Node) string {
	return string(f.text[f.tokens.Offset(n.Pos()):f.tokens.Offset(n.End())])
}

// interfaceMethods declares those with one of the names. An interface that embeds anything is
// left out, since without types it cannot be told from a constraint.
func interfaceMethods(d *ast.GenDecl, names map[string]bool) (declared []string) {
	for i := 0; d.Tok == token.TYPE && i < len(d.Specs); i++ {
		spec := d.Specs[i].(*ast.TypeSpec)
		t, ok := spec.Type.(*ast.InterfaceType)
		if !ok || spec.TypeParams != nil || spec.Name.Name == "_" || slices.ContainsFunc(t.Methods.List, func(m *ast.Field) bool { return m.Names == nil }) {
			continue
		}
		for _, method := range t.Methods.List {
			if name := method.Names[0].Name; names[name] && name != spec.Name.Name {
				declared = append(declared, fmt.Sprintf("%s.MethodOf[%s](%[2]s(struct{ %[2]s }{}).%s)", registry, spec.Name.Name, name))
			}
		}
	}
	return declared
}

func variablesOf(d *ast.GenDecl) (names []string) {
	for i := 0; d.Tok == token.VAR && i < len(d.Specs); i++ {
		for _, name := range d.Specs[i].(*ast.ValueSpec).Names {
			if name.Name != "_" {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func isGeneric(d ast.Decl) bool {
	function, ok := d.(*ast.FuncDecl)
	if !ok || function.Recv == nil {
		return ok && function.Type.TypeParams != nil
	}
	receiver := ast.Unparen(function.Recv.List[0].Type)
	if pointer, ok := receiver.(*ast.StarExpr); ok {
		receiver = ast.Unparen(pointer.X)
	}
	_, plain := receiver.(*ast.Ident)
	return !plain || function.Type.TypeParams != nil
}

func isCalled(e ast.Expr, stack []ast.Node) bool {
	call, ok := stack[len(stack)-1].(*ast.CallExpr)
	return ok && call.Fun == e
}
