// Package emit builds Go source from staged values. It is the only user of jennifer.
//
// It takes care of what makes hand-assembled Go fail to compile or hard to read:
// precedence, names that collide, variables that nothing reads, constant conditions,
// and users' text in comments.
package emit

import (
	"go/token"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"
)

// An Expr is a Go expression or type. It is immutable.
type Expr struct {
	code    jen.Code
	binds   int         // its precedence
	reads   []*variable // the local variables in it
	local   *variable   // if it is just one
	untyped jen.Code    // of a constant: its form where the context gives the type
	negated *Expr       // x, if this is !x
	simple  bool        // no dearer to repeat than to name

	// The code is this operator, name or literal applied to these parts.
	op    string
	parts []*Expr
	fixed bool // it is a constant, and op spells its value
}

// A composite literal binds least of all, because in the header of an if or a for
// it is a syntax error without parentheses.
const (
	composite = token.LowestPrec
	unary     = token.UnaryPrec
	primary   = token.HighestPrec
)

func compose(code jen.Code, binds int, op string, parts ...*Expr) *Expr {
	e := &Expr{code: code, binds: binds, op: op, parts: parts}
	for _, part := range parts {
		e.reads = append(e.reads, part.reads...)
	}
	return e
}

// Name returns an identifier that is predeclared or declared in the file.
func Name(name string) *Expr {
	return &Expr{code: jen.Id(name), binds: primary, simple: true, op: name}
}

// Qual returns an identifier of an imported package.
func Qual(path, name string) *Expr {
	return &Expr{code: jen.Qual(path, name), binds: primary, op: path + "." + name}
}

// FuncOf returns the name of a top-level function.
func FuncOf(f any) *Expr {
	name := runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name()
	dot := strings.LastIndexByte(name, '.')
	return Qual(name[:dot], name[dot+1:])
}

// TypeOf returns the name of the type of v.
func TypeOf(v any) *Expr {
	t := reflect.TypeOf(v)
	if t.PkgPath() == "" {
		return Name(t.Name())
	}
	return Qual(t.PkgPath(), t.Name())
}

// The predeclared constants.
var (
	True  = constant("true")
	False = constant("false")
	Nil   = Name("nil")
)

func constant(text string) *Expr {
	e := Name(text)
	e.fixed = true
	return e
}

// Bool returns True or False.
func Bool(b bool) *Expr {
	if b {
		return True
	}
	return False
}

// Int returns an untyped integer.
func Int[N int | int64 | uint8 | int32](n N) *Expr { return Number(strconv.FormatInt(int64(n), 10)) }

// Number returns an untyped number, given as Go spells it.
func Number(text string) *Expr {
	e := constant(text)
	if text[0] == '-' {
		e.binds = unary
	}
	return e
}

// String returns a string literal.
func String(s string) *Expr { return constant(strconv.Quote(s)) }

// Typed returns a number of the given type. The type is left out where Go infers it.
func Typed(t, number *Expr) *Expr {
	e := t.Call(number)
	e.untyped, e.simple, e.fixed, e.op = number.code, true, true, number.op
	return e
}

// Constant reports whether e came from Typed.
func (e *Expr) Constant() bool { return e.untyped != nil }

// inferred returns e's code for a place that has a type of its own.
func (e *Expr) inferred() jen.Code {
	if e.untyped != nil {
		return e.untyped
	}
	return e.code
}

func inferredAll(exprs []*Expr) []jen.Code {
	codes := make([]jen.Code, len(exprs))
	for i, e := range exprs {
		codes[i] = e.inferred()
	}
	return codes
}

// operand returns e's code, in parentheses if it binds less than it must.
func (e *Expr) operand(binds int) *jen.Statement {
	if e.binds < binds {
		return jen.Parens(e.code)
	}
	return jen.Add(e.code)
}

// Dot returns e.name.
func (e *Expr) Dot(name string) *Expr {
	field := compose(e.operand(primary).Dot(name), primary, "."+name, e)
	field.simple = e.simple
	return field
}

// Call returns e(args...).
func (e *Expr) Call(args ...*Expr) *Expr {
	return compose(e.operand(primary).Call(inferredAll(args)...), primary, "()", append(slices.Clip(args), e)...)
}

// Method returns e.name(args...).
func (e *Expr) Method(name string, args ...*Expr) *Expr { return e.Dot(name).Call(args...) }

// Index returns e[i], or instantiates a generic e.
func (e *Expr) Index(i ...*Expr) *Expr {
	return compose(e.operand(primary).Index(jen.List(inferredAll(i)...)), primary, "[]", append(slices.Clip(i), e)...)
}

// To returns e[:end].
func (e *Expr) To(end *Expr) *Expr {
	return compose(e.operand(primary).Index(jen.Empty(), end.code), primary, "[:]", e, end)
}

// From returns e[start:].
func (e *Expr) From(start *Expr) *Expr {
	return compose(e.operand(primary).Index(start.code, jen.Empty()), primary, "[from:]", e, start)
}

// Assert returns e.(t).
func (e *Expr) Assert(t *Expr) *Expr {
	return compose(e.operand(primary).Assert(t.code), primary, ".()", e, t)
}

// Prefix applies a unary operator such as & or *, or makes a type with "*" or "[]".
func Prefix(op string, e *Expr) *Expr {
	if e.binds == composite {
		return compose(jen.Op(op).Add(e.code), composite, op, e)
	}
	return compose(jen.Op(op).Add(e.operand(unary)), unary, op, e)
}

// ArrayOf returns the type [n]t.
func ArrayOf(n, t *Expr) *Expr { return compose(jen.Index(n.code).Add(t.code), primary, "[n]", n, t) }

var precedence = func() map[string]int {
	byText := map[string]int{}
	for t := token.ADD; t <= token.GEQ; t++ {
		byText[t.String()] = t.Precedence()
	}
	return byText
}()

// Op returns e op other.
func (e *Expr) Op(op string, other *Expr) *Expr {
	binds := precedence[op]
	left, right := e.operand(binds), other.operand(binds+1)
	if other.Constant() && !e.Constant() {
		right = jen.Add(other.untyped)
	} else if e.Constant() && !other.Constant() {
		left = jen.Add(e.untyped)
	}
	return compose(left.Op(op).Add(right), binds, op, e, other)
}

// Field returns the element name: value of a composite literal.
func Field(name string, value *Expr) *Expr { return Entry(Name(name), value) }

// Entry returns the element key: value of a composite literal.
func Entry(key, value *Expr) *Expr {
	return compose(jen.Add(key.code).Op(":").Add(value.inferred()), composite, ":", key, value)
}

// Literal returns t{elements...} on one line. A nil t leaves the type out.
func Literal(t *Expr, elements ...*Expr) *Expr { return literal(t, false, elements) }

// TallLiteral is Literal with each element on a line of its own.
func TallLiteral(t *Expr, elements ...*Expr) *Expr { return literal(t, len(elements) > 0, elements) }

func literal(t *Expr, tall bool, elements []*Expr) *Expr {
	code := jen.Null()
	parts := elements
	if t != nil {
		code.Add(t.code)
		parts = append(slices.Clip(parts), t)
	}
	code.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: tall}, inferredAll(elements)...)
	return compose(code, composite, "{}", parts...)
}
