package emit

import (
	"bytes"
	"go/build/constraint"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
)

// A File is a Go source file.
type File struct {
	*Names
	Bare bool // nobody will read it, so it has no doc comments and is not formatted

	file     *jen.File
	imported map[string]bool
}

// NewFile starts a generated file. It may import the given paths, and its own names
// keep clear of those that the package has taken.
func NewFile(pkg string, header string, imports, taken, shunned []string) *File {
	f := &File{Names: newNames(taken), file: jen.NewFile(pkg), imported: map[string]bool{}}
	f.shun(shunned)
	f.file.HeaderComment(header)
	for _, importPath := range imports {
		f.Import(importPath, path.Base(importPath))
	}
	return f
}

// Link imports a package for its effects alone, unless the file imports it anyway.
func (f *File) Link(importPath string) {
	if !f.imported[importPath] {
		f.file.Anon(importPath)
	}
}

// Render returns the source of the file, which will have the given name.
func (f *File) Render(name string) ([]byte, error) {
	var source bytes.Buffer
	f.file.NoFormat = f.Bare
	if err := f.file.Render(&source); err != nil {
		return nil, err
	}
	if f.Bare {
		return resolveMarks(source.Bytes(), name)
	}
	return resolveMarks(groupImports(source.Bytes()), name)
}

// groupImports sets the standard library's imports apart, as goimports would.
func groupImports(source []byte) []byte {
	head, rest, found := bytes.Cut(source, []byte("\nimport (\n"))
	if !found {
		return source
	}
	end := bytes.Index(rest, []byte("\n)\n")) + 1
	var standard, others []byte
	for line := range bytes.Lines(rest[:end]) {
		if root, _, _ := bytes.Cut(line, []byte("/")); bytes.Contains(root, []byte(".")) {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if standard == nil || others == nil {
		return source
	}
	return slices.Concat(head, []byte("\nimport (\n"), standard, []byte("\n"), others, rest[end:])
}

func (f *File) declare(doc string, code jen.Code) {
	for line := range strings.Lines(doc) {
		if !f.Bare {
			f.file.Comment(commentLine(line))
		}
	}
	f.file.Add(code).Line()
}

// commentLine returns any text as one line of comment, which no tool takes for a
// directive and which holds nothing that Go source may not.
func commentLine(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
	comment := strings.TrimSpace("// " + text)
	if strings.HasPrefix(text, "\t") {
		comment = strings.TrimSpace("//" + text)
	}
	if constraint.IsPlusBuild(comment) {
		return strings.Replace(comment, "+", `\+`, 1)
	}
	return comment
}

// Struct declares a struct type.
func (f *File) Struct(doc, name string, fields []Param) {
	f.declare(doc, jen.Type().Id(name).Add(structOf(fields)))
}

// StructAlias declares a name for a struct type that has none of its own.
func (f *File) StructAlias(doc, name string, fields []Param) {
	f.declare(doc, jen.Type().Id(name).Op("=").Add(structOf(fields)))
}

func structOf(fields []Param) *jen.Statement {
	return jen.StructFunc(func(g *jen.Group) {
		for _, field := range fields {
			if code := g.Id(field.Name).Add(field.Type.code); field.JSON != "" {
				code.Tag(map[string]string{"json": field.JSON})
			}
		}
	})
}

// MapOf returns the type map[key]element.
func MapOf(key, element *Expr) *Expr {
	return compose(jen.Map(key.code).Add(element.code), primary, "map", key, element)
}

// Closure returns a function literal that uses no local variable but its own.
func (f *File) Closure(s Signature, body func(b *Block, args []*Expr)) *Expr {
	return (&Block{names: f.Inner()}).Closure(s, body)
}

// Var declares a package-level variable. The block given to value is only for
// making closures.
func (f *File) Var(doc, name string, value func(*Block) *Expr) {
	f.declare(doc, jen.Var().Id(name).Op("=").Add(value(&Block{names: f.Inner()}).code))
}

// Func declares a function.
func (f *File) Func(doc, name string, s Signature, body func(b *Block, args []*Expr)) {
	f.GenericFunc(doc, name, Splice(), s, body)
}

// Method declares a method. The receiver's name must have been taken from the file.
func (f *File) Method(doc string, receiver Param, name string, s Signature, body func(b *Block, args []*Expr)) {
	f.declare(doc, jen.Func().Params(jen.Id(receiver.Name).Add(receiver.Type.code)).Id(name).Add(function(f.Inner(), s, body)))
}
