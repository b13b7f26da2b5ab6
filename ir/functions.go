package ir

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

// The function table. To add a function, write it in runtime/fn and give it a
// row in one of these families, then run the tests with UPDATE=1 to bring
// docs/functions.md up to date.
var families = []family{
	{"Operators", operators},
	{"Conditions", conditionalFunctions},
	{"Numbers", numberFunctions},
	{"Text", textFunctions},
	{"Dates and times", dateFunctions},
	{"Intervals", intervalFunctions},
	{"Aggregates", aggregateFunctions},
}

type family struct {
	title     string
	functions []*function
}

// A function is one row of the table.
type function struct {
	names     []string // its own, then its aliases
	doc       string
	overloads []overload
	aggregate bool
}

// An overload is one way to call a function.
type overload struct {
	params   []Type
	variadic bool // the last parameter may repeat
	result   Type // for the reference; bind decides
	bind     binder
}

// A binder makes the expression for a call whose arguments fit an overload.
type binder func(site) (Expr, error)

// A site is a call that is being resolved.
type site struct {
	name string // the function's own
	args []Expr
	add  func(*AggFunc, Expr, Type) *Column // for an aggregate
}

// Two parameter types stand for many.
var (
	anyType    = Unknown                   // the argument is passed as it is
	anyDecimal = Type{Kind: value.Decimal} // an integer becomes the decimal that just holds it
)

// functions finds a row by any of its names. It is filled in by init, because
// some rows are defined in terms of others.
var functions map[string]*function

func init() {
	functions = map[string]*function{}
	for _, family := range families {
		for _, f := range family.functions {
			for _, name := range f.names {
				functions[name] = f
			}
		}
	}
}

// IsFunction reports whether a scalar function, operator or aggregate has the name.
func IsFunction(name string) bool { return functions[name] != nil }

// IsAggregate reports whether an aggregate has the name.
func IsAggregate(name string) bool { return IsFunction(name) && functions[name].aggregate }

// FunctionNames returns, in order, the names of all functions and aggregates but
// not of the operators.
func FunctionNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(functions)), isSymbol)
}

func isSymbol(name string) bool { return !strings.ContainsAny(name, "abcdefghijklmnopqrstuvwxyz") }

// define makes a row. Spaces set the names apart.
func define(names, doc string, overloads ...overload) *function {
	return &function{names: strings.Fields(names), doc: doc, overloads: overloads}
}

// total is the overload that calls a Go function which never fails.
func total(impl any) overload { return direct(Func{Impl: impl, Total: true}) }

// checked is the overload that calls a Go function which may fail.
func checked(impl any) overload { return direct(Func{Impl: impl}) }

// infix is like total for a Go function that is just the given operator.
func infix(operator string, impl any) overload {
	return direct(Func{Impl: impl, Infix: operator, Total: true})
}

// direct is the overload that calls f and has the signature of its Go function.
func direct(f Func) overload {
	impl := reflect.TypeOf(f.Impl)
	params := slices.Collect(impl.Ins())
	if takesBuffer(impl) {
		params = params[1:]
	}
	if f.Prepare != nil {
		params[len(params)-1] = reflect.TypeOf(f.Prepare).In(0)
	}
	o := overload{result: sqlTypeOf(impl.Out(0))}
	for _, param := range params {
		o.params = append(o.params, sqlTypeOf(param))
	}
	o.bind = func(s site) (Expr, error) { return s.call(f, o.result), nil }
	return o
}

func takesBuffer(impl reflect.Type) bool {
	return impl.NumIn() > 0 && impl.In(0) == reflect.TypeFor[*fn.Buffer]()
}

// rule is an overload whose expression depends on its arguments' types or values.
func rule(bind binder, result Type, params ...Type) overload {
	return overload{params: params, result: result, bind: bind}
}

// repeated returns o with a last parameter that takes one or more arguments.
func (o overload) repeated() overload {
	o.variadic = true
	return o
}

// swapped returns o with its two parameters the other way round.
func (o overload) swapped() overload {
	return rule(func(s site) (Expr, error) { return o.bind(s.with(s.args[1], s.args[0])) }, o.result, o.params[1], o.params[0])
}

// from returns o for a first argument of another type, which is cast to what o takes.
func (o overload) from(t Type) overload {
	bind := func(s site) (Expr, error) {
		return o.bind(s.with(slices.Concat([]Expr{convert(s.args[0], o.params[0])}, s.args[1:])...))
	}
	return rule(bind, o.result, slices.Concat([]Type{t}, o.params[1:])...)
}

// sqlTypeOf returns the SQL type that a Go type stands for. Decimals have none of their own.
func sqlTypeOf(t reflect.Type) Type {
	switch reflect.Zero(t).Interface().(type) {
	case bool:
		return Boolean
	case int8:
		return TinyInt
	case int16:
		return SmallInt
	case int32:
		return Integer
	case int64:
		return BigInt
	case float32:
		return Float
	case float64:
		return Double
	case string:
		return Varchar
	case value.Days:
		return Date
	case value.Micros:
		return Timestamp
	case value.Span:
		return Interval
	}
	panic(fmt.Sprintf("ir: no SQL type stands for %v", t))
}

// with returns the same call with other arguments.
func (s site) with(args ...Expr) site {
	s.args = args
	return s
}

// call returns the Call of f, under the site's name, on the site's arguments.
func (s site) call(f Func, t Type, static ...any) *Call {
	f.Name = s.name
	return &Call{Func: intern(f), Args: s.args, Static: static, T: t}
}

var interned sync.Map

// intern returns the one *Func that equals f, so that Funcs compare by pointer
// although rules write them where they use them.
func intern(f Func) *Func {
	type key struct {
		name  string
		impl  uintptr
		total bool
	}
	if row := functions[f.Name]; row != nil {
		f.Doc = row.doc
	}
	impl := reflect.TypeOf(f.Impl)
	f.Buffered, f.Partial = takesBuffer(impl), impl.NumOut() == 2
	one, _ := interned.LoadOrStore(key{f.Name, reflect.ValueOf(f.Impl).Pointer(), f.Total}, &f)
	return one.(*Func)
}
