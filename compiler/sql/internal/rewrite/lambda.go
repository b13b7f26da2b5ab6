package rewrite

import (
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// lambdaForm rewrites a call in which an argument may be lambda x, y: body, x -> body or (x, y) -> body.
func lambdaForm(name lex.Token, c *lex.Cursor) (piece, bool) {
	return callOf(name, name.Key(), withLambdas(name, nil, c)...), true
}

// method rewrites x.f(a, b) as f(x, a, b).
func method(x piece, name lex.Token, c *lex.Cursor) piece {
	args := []piece{x}
	if !c.Done() {
		args = withLambdas(name, args, c)
	}
	return callOf(name, name.Key(), args...)
}

// withLambdas adds the arguments in c to those of a call.
func withLambdas(name lex.Token, args []piece, c *lex.Cursor) []piece {
	for given := len(args); len(args) == given || c.Accept(","); {
		var params []lex.Token
		switch first := c.Peek(0); {
		case !ir.TakesLambda(name.Key(), len(args)):
		case c.Accept("lambda"):
			for _, param := range c.UpTo(":").List() {
				params = append(params, param.Name())
				param.Finish()
			}
			c.Expect(":")
		case first.Is("(") && c.Peek(1).Is("->"):
			params = c.Names()
			c.Next()
		case c.Peek(1).Is("->"):
			params = append(params, c.Name())
			c.Next()
		}
		arg := expression(c.UpTo(","))
		if params != nil {
			arg = call(params[0], Lambda{params}, arg)
		}
		args = append(args, arg)
	}
	return args
}
