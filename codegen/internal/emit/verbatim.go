package emit

import (
	"bytes"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// Verbatim returns Go source that is known to be valid, as a piece for Splice.
func Verbatim(text string) *Expr { return &Expr{code: jen.Id(text), binds: primary} }

// Splice returns the pieces one after another.
func Splice(pieces ...*Expr) *Expr {
	code := jen.Null()
	for _, piece := range pieces {
		code.Add(piece.code)
	}
	return compose(code, primary, pieces...)
}

// At returns a piece for Splice that makes the Go compiler place what follows at a
// line of another file in the same folder.
func At(file string, line int) *Expr {
	if strings.ContainsAny(file, "*:\n") {
		return Verbatim("")
	}
	return Verbatim(fmt.Sprintf("/*line %s:%d*/", file, line))
}

// Back returns the piece that undoes At.
func Back() *Expr { return Verbatim(backMark) }

// backMark stands for the directive until the file has been formatted, and its lines are known.
const backMark = "/*line rddc:back*/"

func resolveBackMarks(source []byte, file string) (resolved []byte) {
	number := 0
	for line := range bytes.Lines(source) {
		number++
		resolved = append(resolved, bytes.ReplaceAll(line, []byte(backMark), []byte("/*line "+file+":"+strconv.Itoa(number)+"*/"))...)
	}
	return resolved
}

// Import lets the file use a package of the given name.
func (f *File) Import(importPath, name string) {
	if f.imported[importPath] {
		return
	}
	f.imported[importPath] = true
	if local := f.Local(name); local == name && name == path.Base(importPath) {
		f.file.ImportName(importPath, local)
	} else {
		f.file.ImportAlias(importPath, local)
	}
}

// Declare adds a whole declaration.
func (f *File) Declare(doc string, declaration *Expr) { f.declare(doc, declaration.code) }

// Embed declares an embed.FS of the named files.
func (f *File) Embed(doc, name string, files []string) {
	directive := "//go:embed"
	for _, file := range files {
		directive += " " + strconv.Quote(file)
	}
	f.declare(doc+"\n\n", jen.Comment(directive).Line().Var().Id(name).Qual("embed", "FS"))
}

// GenericFunc declares a function with type parameters, which may be empty.
func (f *File) GenericFunc(doc, name string, typeParams *Expr, s Signature, body func(b *Block, args []*Expr)) {
	f.declare(doc, jen.Func().Id(name).Add(typeParams.code, function(f.Inner(), s, body)))
}

// Type returns the type of functions with the signature.
func (s Signature) Type() *Expr {
	params := make([]*Expr, len(s.Params))
	for i, p := range s.Params {
		params[i] = p.Type
	}
	return compose(jen.Func().Params(inferredAll(params)...).Params(inferredAll(s.Results)...), primary)
}

// Drain runs body for each value of an iter.Seq.
func (b *Block) Drain(name string, seq *Expr, body func(b *Block, value *Expr)) {
	b.each(name, jen.Null(), seq, body)
}
