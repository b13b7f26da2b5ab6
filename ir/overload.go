package ir

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/value"
)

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

// prepared is the overload of a Go function whose last argument, such as a format, is
// compiled first. If that is a constant, its mistakes are found now.
func prepared[T any](impl any, compile func(string) T) overload {
	o := direct(Func{Impl: impl, Prepare: compile})
	bind := func(s site) (Expr, error) {
		args, last := slices.Clone(s.args), len(s.args)-1
		if source, ok := constantText(args[last]); ok {
			if err := refusing(func() { compile(source) }); err != nil {
				return nil, err
			}
			args[last] = textConst(source)
		}
		return o.bind(s.with(args...))
	}
	return rule(bind, o.result, o.params...)
}

func takesBuffer(impl reflect.Type) bool {
	return impl.NumIn() > 0 && impl.In(0) == reflect.TypeFor[*fn.Buffer]()
}

// rule is an overload whose expression depends on its arguments' types or values.
func rule(bind binder, result Type, params ...Type) overload {
	return overload{params: params, result: result, bind: bind}
}

// another is the overload that hands its arguments to the function of another name.
func another(name string, result Type, params ...Type) overload {
	return rule(func(s site) (Expr, error) { return s.resolve(name, s.args...) }, result, params...)
}

// calling is the overload of a Go function that may fail, and whose signature does not tell the SQL types.
func calling(impl any, result Type, params ...Type) overload {
	return rule(func(s site) (Expr, error) { return s.call(Func{Impl: impl}, result), nil }, result, params...)
}

func retyping(from, to Type) overload {
	return rule(func(s site) (Expr, error) { return retyped(s.args[0], to), nil }, to, from)
}

// resolve returns the call of another function, or of another aggregate over the same rows.
func (s site) resolve(name string, args ...Expr) (Expr, error) {
	s.name, s.args = name, args
	return resolve(s)
}

// negated returns o with the opposite result.
func (o overload) negated() overload {
	return o.then(rule(func(s site) (Expr, error) { return &Not{s.args[0]}, nil }, Boolean, Boolean))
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

// given returns o without parameter i, whose argument is always the Go value v.
func (o overload) given(i int, v any) overload {
	bind := func(s site) (Expr, error) {
		return o.bind(s.with(slices.Insert(slices.Clone(s.args), i, Expr(&Const{T: o.params[i], Value: v}))...))
	}
	less := o
	less.bind, less.params = bind, slices.Delete(slices.Clone(o.params), i, i+1)
	return less
}

// then returns the overload that hands the result of o to next, as its first argument.
func (o overload) then(next overload) overload {
	bind := func(s site) (Expr, error) {
		first, err := o.bind(s.with(s.args[:len(o.params)]...))
		if err != nil {
			return nil, err
		}
		return next.bind(s.with(slices.Concat([]Expr{first}, s.args[len(o.params):])...))
	}
	return rule(bind, next.result, slices.Concat(o.params, next.params[1:])...)
}

// as returns o with its result cast to another type.
func (o overload) as(t Type) overload {
	return o.then(rule(func(s site) (Expr, error) { return convert(s.args[0], t), nil }, t, o.result))
}

// lenient returns o such that, as in Spark, any time or text will do for a DATE or TIMESTAMP.
func (o overload) lenient() overload {
	o.anyTime = true
	return o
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
