package emit

import (
	"path"
	"strconv"

	"github.com/dave/jennifer/jen"
)

// Verbatim returns Go source that is known to be valid, as a piece for Splice.
func Verbatim(text string) *Expr { return compose(jen.Id(text), primary, strconv.Quote(text)) }

// Splice returns the pieces one after another.
func Splice(pieces ...*Expr) *Expr {
	code := jen.Null()
	for _, piece := range pieces {
		code.Add(piece.code)
	}
	return compose(code, primary, "splice", pieces...)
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
	return compose(jen.Func().Params(inferredAll(params)...).Params(inferredAll(s.Results)...), primary, "func", append(params, s.Results...)...)
}

// Drain runs body for each value of an iter.Seq.
func (b *Block) Drain(name string, seq *Expr, body func(b *Block, value *Expr)) {
	b.each(name, jen.Null(), seq, body)
}
