package ir

import (
	"slices"

	"github.com/rddc/rddc/runtime/fn/nested"
	"github.com/rddc/rddc/runtime/value"
)

// A Lambda is the Static value of a Call that stands for a [nested.Lambda]. Its body gives
// an item, and uses no columns but LambdaParams. What it needs of the row is among the Call's
// Args, so that no rule has to know of lambdas.
type Lambda struct{ Body Expr }

// LambdaParams are the parameters of every Lambda, in the order of [nested.Lambda]'s.
var LambdaParams = []*Column{lambdaElement, lambdaPosition, lambdaTotal, lambdaCaptured}

var (
	lambdaElement  = &Column{ID: 0, Name: "element", T: itemType}
	lambdaPosition = &Column{ID: 1, Name: "position", T: BigInt}
	lambdaTotal    = &Column{ID: 2, Name: "total", T: itemType}
	lambdaCaptured = &Column{ID: 3, Name: "captured", T: itemType}
)

// A LambdaArg is a lambda as a front end passes it to [Resolve]. It is bound only there,
// because the function decides the types of its parameters.
type LambdaArg struct {
	Arity int
	// Bind returns the body, and a new column for each parameter.
	Bind func(params []Type) (body Expr, columns []*Column)
}

// Type implements Expr.
func (*LambdaArg) Type() Type { return anyLambda }

// TakesLambda reports whether the function's argument at an index may be a *LambdaArg.
func TakesLambda(name string, index int) bool {
	return IsFunction(name) && slices.ContainsFunc(functions[name].overloads, func(o overload) bool {
		return index < len(o.params) && o.params[index] == anyLambda
	})
}

// A closure is the body of a lambda, and the struct of what that uses of the row.
type closure struct{ body, captured Expr }

// closed is the closure of a body that uses nothing of the row.
func closed(body Expr) closure { return closure{body, textConst("")} }

// close binds the lambda that is argument i. Its parameters are the first of those offered,
// and at least so many.
func (s site) close(i, least int, offered ...Expr) (closure, error) {
	lambda, ok := s.args[i].(*LambdaArg)
	if !ok || lambda.Arity < least || lambda.Arity > len(offered) {
		return closure{}, typeErrorf("%s takes a lambda of %d or %d parameters", s.name, least, len(offered))
	}
	types := make([]Type, lambda.Arity)
	for i := range types {
		types[i] = offered[i].Type()
	}
	body, params := lambda.Bind(types)
	var captured []Expr
	var err error
	body = Rewrite(body, func(e Expr) Expr {
		switch e := e.(type) {
		case *Column:
			if i := slices.Index(params, e); i >= 0 {
				return offered[i]
			}
		case *Subquery:
			if Uses(e).Overlaps(SetOf(params...)) {
				err = typeErrorf("a subquery cannot use the parameters of a lambda")
			}
		default:
			return Fold(e)
		}
		if !slices.Contains(captured, e) {
			captured = append(captured, e)
		}
		field := site{name: "captured", args: []Expr{lambdaCaptured}}.call(Func{Impl: nested.Field, Total: true}, itemType, slices.Index(captured, e))
		return fromItem(field, e.Type())
	})
	switch {
	case isUndecided(body):
		err = undecided(body)
	case CallsGo(body):
		err = typeErrorf("a lambda cannot call a Go function")
	}
	return closure{body, site{name: "row", args: captured}.pack(itemType)}, err
}

// applying returns the call of a function of package nested that takes the site's arguments and a lambda.
func (s site) applying(impl any, t Type, c closure) Expr {
	return s.with(append(slices.Clip(s.args), c.captured)...).call(Func{Impl: impl}, t, &Lambda{itemOf(c.body)})
}

// elementIn returns what a lambda over the list, or the map, has for an element.
func elementIn(list Expr) Expr { return fromItem(lambdaElement, list.Type().Elem()) }

// transformed returns the list of what a closure gives for each element.
func (s site) transformed(list Expr, c closure) Expr {
	return s.with(list).applying(nested.Transform, value.ListOf(c.body.Type()), c)
}

// folded returns what a closure makes of a total, which has its type, and each element in turn.
func (s site) folded(list, initial Expr, c closure) Expr {
	return fromItem(s.with(list, itemOf(initial)).applying(nested.Fold, itemType, c), initial.Type())
}

// run is the lambda as folding calls it. Only those of casts get there, which valueOf can evaluate.
func (l *Lambda) run(element string, _ int64, _, _ string) string {
	return valueOf(Substitute(l.Body, map[*Column]*Const{lambdaElement: {T: itemType, Value: element}})).(string)
}

// LambdaOf returns the call's lambda, or nil.
func LambdaOf(call *Call) *Lambda {
	for _, static := range call.Static {
		if lambda, ok := static.(*Lambda); ok {
			return lambda
		}
	}
	return nil
}
