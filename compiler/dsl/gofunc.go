package dsl

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/rddc/rddc/ir"
)

// goFuncs are the package's functions as SQL sees them. Their signatures are read
// before the SQL's own API exists, so undefined names are no error yet.
type goFuncs struct {
	scope *types.Scope
	known map[string]*ir.GoFunc
}

// GoFunc returns the package's function that SQL calls by the name, or nil. Case and
// underscores do not matter: risk_score calls RiskScore.
func (p *Package) GoFunc(name string) (*ir.GoFunc, error) {
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	var candidates []string
	for _, file := range p.files {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && plain(f.Name.Name) == plain(name) {
				candidates = append(candidates, f.Name.Name)
			}
		}
	}
	switch {
	case len(candidates) == 0:
		return nil, nil
	case len(candidates) > 1:
		return nil, fmt.Errorf("%s could be any of the Go functions %s", name, strings.Join(candidates, ", "))
	case p.goFuncs == nil:
		if err := p.load(); err != nil {
			return nil, err
		}
		checked, _, _ := p.check(nil)
		p.goFuncs = &goFuncs{scope: checked.Scope(), known: map[string]*ir.GoFunc{}}
	}
	if p.goFuncs.known[candidates[0]] == nil {
		f, ok := p.goFuncs.scope.Lookup(candidates[0]).(*types.Func)
		if !ok {
			return nil, nil
		}
		adapted, err := adapt(f)
		if err != nil {
			return nil, fmt.Errorf("SQL cannot call the Go function %s: %w", f.Name(), err)
		}
		p.goFuncs.known[f.Name()] = adapted
	}
	return p.goFuncs.known[candidates[0]], nil
}

// adapt wraps f in a literal that takes and gives the types of generated code, unless
// those are its own. Go inlines it.
func adapt(f *types.Func) (*ir.GoFunc, error) {
	signature := f.Signature()
	results := signature.Results()
	fails := results.Len() == 2 && types.Identical(results.At(1).Type(), types.Universe.Lookup("error").Type())
	switch {
	case signature.TypeParams().Len() > 0 || signature.Variadic():
		return nil, fmt.Errorf("it is generic or variadic")
	case results.Len() != 1 && !fails:
		return nil, fmt.Errorf("it must return one value, or a value and an error")
	}
	adapted := &ir.GoFunc{Func: ir.Func{Name: f.Name()}}
	var params, args []any
	fits := true
	for i, param := range slices.Collect(signature.Params().Variables()) {
		c, err := conversionOf(param.Type(), f.Pkg())
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%sArg%d", f.Name(), i+1)
		adapted.Params, fits = append(adapted.Params, c.sql), fits && c.changesNothing()
		params, args = append(params, name+" ", c.engine, ","), append(args, c.toUser(ir.Text("%s", name)), ",")
	}
	c, err := conversionOf(results.At(0).Type(), f.Pkg())
	if err != nil {
		return nil, err
	}
	call := ir.Concat(f.Name()+"(", ir.Concat(args...), ")")
	if fails {
		call = ir.Concat(ir.Qualified(fusedPath, "Must"), "(", call, ")")
	}
	adapted.Result = c.sql
	adapted.Closure = &ir.Closure{Code: ir.Concat("func(", ir.Concat(params...), ")", c.engine, "{ return ", c.fromUser(call), "}")}
	if fits && !fails && c.changesNothing() {
		adapted.Closure.Code = ir.Text("%s", f.Name())
	}
	return adapted, nil
}

// A conversion takes a value between a user's type and that of generated code.
type conversion struct {
	sql              ir.Type
	engine           ir.Code
	toUser, fromUser func(ir.Code) ir.Code
}

func (c conversion) changesNothing() bool {
	x := ir.Text("x")
	return slices.Equal(c.toUser(x), x) && slices.Equal(c.fromUser(x), x)
}

var sqlTypes = map[types.BasicKind]ir.Type{
	types.Bool: ir.Boolean, types.String: ir.Varchar, types.Float32: ir.Float, types.Float64: ir.Double,
	types.Int8: ir.TinyInt, types.Int16: ir.SmallInt, types.Int32: ir.Integer, types.Int64: ir.BigInt, types.Int: ir.BigInt,
}

func conversionOf(t types.Type, own *types.Package) (conversion, error) {
	convert := func(to ir.Code, from types.Type, target types.Type) func(ir.Code) ir.Code {
		return func(x ir.Code) ir.Code {
			if types.Identical(from, target) {
				return x
			}
			return ir.Concat(to, "(", x, ")")
		}
	}
	if isNamed(t, "time", "Time") {
		return conversion{
			sql: ir.Timestamp, engine: ir.Qualified(runtimePath+"value", "Micros"),
			toUser: func(x ir.Code) ir.Code { return ir.Concat(x, ".Time()") },
			fromUser: func(x ir.Code) ir.Code {
				return ir.Concat(ir.Qualified(runtimePath+"typed", "Timestamp"), `("result",`, x, ")")
			},
		}, nil
	}
	basic, _ := t.Underlying().(*types.Basic)
	named, _ := types.Unalias(t).(*types.Named)
	if basic == nil || sqlTypes[basic.Kind()] == ir.Unknown || named != nil && named.Obj().Pkg() != own {
		return conversion{}, fmt.Errorf("%s is not a bool, string, signed integer, float or time.Time", types.TypeString(t, (*types.Package).Name))
	}
	engine := types.Typ[basic.Kind()]
	if basic.Kind() == types.Int {
		engine = types.Typ[types.Int64]
	}
	user, stored := ir.Text("%s", types.TypeString(types.Unalias(t), types.RelativeTo(own))), ir.Text("%s", engine.Name())
	return conversion{sql: sqlTypes[basic.Kind()], engine: stored, toUser: convert(user, engine, t), fromUser: convert(stored, t, engine)}, nil
}
