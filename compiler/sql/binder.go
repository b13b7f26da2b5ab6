package sql

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// A binder holds what all parts of one query share.
type binder struct {
	budget
	script  *script
	columns *ir.Columns
	params  map[string]*param // by lower-case name

	// unreadable has the columns that come straight from a field of a type that
	// rddc cannot read. They may pass through a star, but nothing may use them.
	unreadable map[*ir.Column]string

	// What the query has used, also in its views.
	tables  []*ir.Table
	views   []string // their statements
	goFuncs []string
}

type param struct {
	*ir.Param
	first lex.Token
}

// A relation is a bound query or table: a plan, and the names of its columns.
type relation struct {
	plan    ir.Plan
	outputs []ir.Output
}

func (r relation) columns() []*ir.Column {
	columns := make([]*ir.Column, len(r.outputs))
	for i, out := range r.outputs {
		columns[i] = out.Column
	}
	return columns
}

func newBinder(s *script) *binder {
	return &binder{
		budget:     budget{sizes: map[ir.Expr]int{}},
		script:     s,
		columns:    new(ir.Columns),
		params:     map[string]*param{},
		unreadable: map[*ir.Column]string{},
	}
}

// bind binds a whole query against the first n declarations of the script.
func (b *binder) bind(query *syntax, n int) relation {
	e := &env{binder: b, syntax: query, declarations: n}
	return e.query(query.root, query.first)
}

// result binds a query whose rows go to the user.
func (b *binder) result(query *syntax) (ir.Plan, []ir.Output) {
	r := b.bind(query, b.script.declarations)
	b.checkReadable(query.first, r.columns()...)
	types := make([]ir.Type, len(r.outputs))
	for i, out := range r.outputs {
		types[i] = cmp.Or(out.Column.T, ir.Integer) // a column of bare NULLs
	}
	r = b.convert(query.first, r, types)
	return r.plan, r.outputs
}

// view binds a view against the declarations before it.
func (b *binder) view(v *view, name lex.Token, n int) relation {
	if v.listing != nil {
		return b.listing(v.listing, name)
	}
	b.views = append(b.views, v.text)
	return renamed(b.bind(v.query, n), name, v.columns)
}

// convert casts the columns of r to the given types.
func (b *binder) convert(at lex.Token, r relation, types []ir.Type) relation {
	var defs []ir.Def
	outputs := slices.Clone(r.outputs)
	for i, out := range outputs {
		if out.Column.T != types[i] {
			outputs[i].Column = b.columns.New(out.Name, types[i])
			defs = append(defs, ir.Def{Column: outputs[i].Column, Expr: typed(ir.NewCast(out.Column, types[i])).at(at)})
		}
	}
	return relation{ir.Extend(r.plan, defs...), outputs}
}

func (b *binder) checkReadable(at lex.Token, columns ...*ir.Column) {
	for _, c := range columns {
		if typeName, ok := b.unreadable[c]; ok {
			panic(at.Errorf("column %q has the type %s, which is not supported", c.Name, typeName).
				WithHint("the table's other columns can be used"))
		}
	}
}

func (b *binder) param(t lex.Token) *ir.Param {
	p := b.params[t.Key()]
	if p == nil {
		p = &param{&ir.Param{Name: t.Text}, t}
		b.params[t.Key()] = p
	}
	if t.Start < p.first.Start { // clauses are not bound in the order of the text
		p.Name, p.first = t.Text, t
	}
	return p.Param
}

func (b *binder) paramsInOrder() []*param {
	return slices.SortedFunc(maps.Values(b.params), func(p, q *param) int { return p.first.Start - q.first.Start })
}

// paramList returns the parameters of a finished query.
func (b *binder) paramList() []*ir.Param {
	var list []*ir.Param
	for _, p := range b.paramsInOrder() {
		if p.T == ir.Unknown {
			panic(untypedParam(p.first, p.Param))
		}
		list = append(list, p.Param)
	}
	return list
}

func untypedParam(at lex.Token, p *ir.Param) *lex.Error {
	return at.Errorf("cannot tell the type of @%s", p.Name).WithHint("give it one, as in @" + p.Name + "::INTEGER")
}

// An outcome is what one of ir's typing functions returned.
type outcome[T any] struct {
	value T
	err   error
}

func typed[T any](value T, err error) outcome[T] { return outcome[T]{value, err} }

// at returns the value, or reports the error at t.
func (o outcome[T]) at(t lex.Token) T {
	if mismatch, ok := errors.AsType[*ir.TypeError](o.err); ok {
		panic(t.Errorf("%s", mismatch.Message).WithHint(mismatch.Hint))
	}
	if o.err != nil {
		panic(t.Errorf("%v", o.err))
	}
	return o.value
}
