package ir

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// maxFoldedText is the longest string that folding makes. Longer ones would
// bloat the generated code.
const maxFoldedText = 1 << 10

// Fold returns the value of a Call, Cast, Compare or In whose operands are
// constants, or NULL if an operand that it is strict in is the constant NULL.
// Otherwise it returns e, as it does if evaluating fails, since the query may
// never get that far. It does not look below e's own operands.
func Fold(e Expr) Expr {
	switch e.(type) {
	case *Call, *Cast, *Compare, *In:
	default:
		return e
	}
	operands := Operands(e)
	if strict(e) && slices.ContainsFunc(operands, func(x Expr) bool { return IsConst(x, nil) }) {
		return Null(e.Type())
	}
	if slices.ContainsFunc(operands, func(x Expr) bool { _, ok := x.(*Const); return !ok }) {
		return e
	}
	switch e := e.(type) {
	case *Compare:
		order := CompareConsts(e.Left.(*Const), e.Right.(*Const))
		return Bool([...]bool{Eq: order == 0, Ne: order != 0, Lt: order < 0, Le: order <= 0, Gt: order > 0, Ge: order >= 0, Same: order == 0}[e.Op])
	case *In:
		return Bool(slices.ContainsFunc(e.List, func(c *Const) bool { return CompareConsts(e.X.(*Const), c) == 0 }))
	case *Call:
		if e.Func.Closure != nil || LambdaOf(e) != nil || mayMakeHugeText(e) {
			return e
		}
	}
	c, err := evaluate(e)
	if err != nil || isLongText(c) {
		return e
	}
	return c
}

func isLongText(c *Const) bool {
	s, _ := c.Value.(string)
	return len(s) > maxFoldedText
}

// mayMakeHugeText spots a call such as repeat('x', 1000000000) before the
// compiler has allocated a result that it would only throw away.
func mayMakeHugeText(call *Call) bool {
	return (call.T == Varchar || call.T.IsNested()) && slices.ContainsFunc(call.Args, func(arg Expr) bool {
		n, _ := arg.(*Const).Int64()
		return n > maxFoldedText && (arg.Type() != Date && !arg.Type().IsTimestamp() || call.T != Varchar) || isLongText(arg.(*Const))
	})
}

// constant returns the value of e if folding alone finds it.
func constant(e Expr) (*Const, bool) {
	c, ok := Rewrite(e, Fold).(*Const)
	return c, ok
}

// constantText returns the value of e if it is a constant text, and not NULL.
func constantText(e Expr) (text string, ok bool) {
	if c, isConstant := constant(e); isConstant {
		text, ok = c.Value.(string)
	}
	return text, ok
}

// constantTexts is like constantText for a list that has some texts, and no NULL.
func constantTexts(e Expr) (texts []string, ok bool) {
	list, ok := constantText(e)
	if !ok || e.Type() != value.ListOf(Varchar) {
		return nil, false
	}
	for _, it := range value.Nested(list).All() {
		if it.IsNull() {
			return nil, false
		}
		texts = append(texts, it.Text())
	}
	return texts, len(texts) > 0
}

// refusing is like attempt, but makes a compile error of the failure.
func refusing(run func()) error {
	if err := attempt(run); err != nil {
		return typeErrorf("%v", err)
	}
	return nil
}

// evaluate runs Calls and Casts over constants that are not NULL.
func evaluate(e Expr) (c *Const, err error) {
	err = attempt(func() { c = &Const{T: e.Type(), Value: valueOf(e)} })
	return c, err
}

// attempt runs code that calls into package fn, and returns its failure.
func attempt(run func()) (err error) {
	defer func() {
		if r := recover(); r != nil {
			failure, ok := r.(fn.Error)
			if !ok {
				panic(r)
			}
			err = failure
		}
	}()
	run()
	return nil
}

// valueOf returns nil for NULL.
func valueOf(e Expr) any {
	switch e := e.(type) {
	case *Const:
		return e.Value
	case *Cast:
		return valueOf(e.Expand())
	case *Coalesce: // of an item
		return cmp.Or(valueOf(e.Args[0]), valueOf(e.Args[1]))
	}
	call := e.(*Call)
	if call.Func.Catches {
		return fn.Try(func() (any, bool) { return invoke(call), true }).Value
	}
	return invoke(call)
}

func invoke(call *Call) any {
	var in []reflect.Value
	for _, arg := range call.Args {
		v := valueOf(arg)
		if v == nil {
			return nil
		}
		in = append(in, reflect.ValueOf(v))
	}
	for _, static := range call.Static {
		if lambda, ok := static.(*Lambda); ok {
			static = lambda.run
		}
		in = append(in, reflect.ValueOf(static))
	}
	if call.Func.Prepare != nil {
		last := len(call.Args) - 1
		in = append(in[:last], reflect.ValueOf(call.Func.Prepare).Call(in[last:])[0])
	}
	if call.Func.Buffered {
		in = slices.Insert(in, 0, reflect.ValueOf(new(fn.Buffer)))
	}
	out := reflect.ValueOf(call.Func.Impl).Call(in)
	if len(out) == 2 && !out[1].Bool() {
		return nil
	}
	return out[0].Interface()
}
