package emit

import "github.com/dave/jennifer/jen"

// A Param is a parameter of a function, or a field of a struct.
type Param struct {
	Name string
	Type *Expr
	JSON string // a field's key, if it has one
}

// A Signature is a function's parameters and results. The body finds each parameter
// at the same index of its args.
type Signature struct {
	Params  []Param
	Results []*Expr
}

// Takes returns a signature with the given parameters.
func Takes(params ...Param) Signature { return Signature{Params: params} }

// Gives returns s with the given results.
func (s Signature) Gives(results ...*Expr) Signature { return Signature{s.Params, results} }

// function renders a signature and a body.
func function(names *Names, s Signature, body func(b *Block, args []*Expr)) *jen.Statement {
	b := &Block{names: names}
	args := make([]*Expr, len(s.Params))
	for i, p := range s.Params {
		args[i] = b.variable(p.Name)
	}
	body(b, args)
	code := jen.ParamsFunc(func(g *jen.Group) {
		for i, p := range s.Params {
			g.Add(args[i].local.target(), p.Type.code)
		}
	})
	if len(s.Results) == 1 {
		code.Add(s.Results[0].code)
	} else if len(s.Results) > 1 {
		code.Params(inferredAll(s.Results)...)
	}
	return code.Add(b.code())
}

// Closure returns a function literal.
func (b *Block) Closure(s Signature, body func(b *Block, args []*Expr)) *Expr {
	return compose(jen.Func().Add(function(b.names.Inner(), s, body)), primary, "func")
}
