package codegen

import (
	"maps"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// A val is a staged SQL value: Go code that gives it when the stage runs.
type val struct {
	code *emit.Expr // arbitrary if the value is NULL, but safe to read
	t    ir.Type

	// The value is NULL if any of these is true. With none it never is, and no code
	// tests for it.
	nulls []*emit.Expr

	// A borrowed string may point into a buffer that the next batch will reuse.
	borrowed bool

	// key, unless nil, is the key.Text that the string is read from.
	key *emit.Expr
}

func boolean(code *emit.Expr) val { return val{code: code, t: ir.Boolean} }

func null(t ir.Type) val { return val{code: zero(t), t: t, nulls: []*emit.Expr{emit.True}} }

func (v val) isNull() *emit.Expr { return emit.Or(v.nulls...) }

// is returns the condition that a Boolean is not NULL and has the given outcome.
func (v val) is(outcome bool) *emit.Expr {
	if outcome {
		return emit.And(emit.Not(v.isNull()), v.code)
	}
	return emit.And(emit.Not(v.isNull()), emit.Not(v.code))
}

// once returns v in a form that can be used many times without computing it again.
func (v val) once(b *emit.Block, name string) val {
	v.code = b.Once(name, v.code)
	return v
}

// anyNull returns the flags that make a strict function of the values NULL.
func anyNull(values ...val) (nulls []*emit.Expr) {
	for _, v := range values {
		for _, flag := range v.nulls {
			nulls = appendIf(nulls, !slices.Contains(nulls, flag), flag)
		}
	}
	return nulls
}

// A row gives the staged value of each column. It exists only while generating, and
// is never changed.
type row map[*ir.Column]val

func (r row) with(more row) row {
	both := make(row, len(r)+len(more))
	maps.Copy(both, r)
	maps.Copy(both, more)
	return both
}

// knowing returns r for code that runs only where the columns are not NULL.
func (r row) knowing(notNull ir.ColumnSet) row {
	changed := row{}
	for c, v := range r {
		if notNull.Has(c) && len(v.nulls) > 0 {
			v.nulls = nil
			changed[c] = v
		}
	}
	if len(changed) == 0 {
		return r
	}
	return r.with(changed)
}

// padded returns r with every column NULL where the flag is true.
func (r row) padded(flag *emit.Expr) row {
	padded := row{}
	for c, v := range r {
		v.nulls = append([]*emit.Expr{flag}, v.nulls...)
		padded[c] = v
	}
	return padded
}

// mayBeNull reports whether the staged value of e will have flags that matter.
func (r row) mayBeNull(e ir.Expr) bool {
	var notNull []*ir.Column
	ir.Walk(e, func(x ir.Expr) {
		if c, ok := x.(*ir.Column); ok && len(r[c].nulls) == 0 {
			notNull = append(notNull, c)
		}
	})
	return ir.MayBeNull(e, ir.SetOf(notNull...))
}

// A consumer generates what happens next to a row. Each is called once, or the size
// of the code would double with every outer join.
type consumer func(b *emit.Block, r row)
