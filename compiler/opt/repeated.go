package opt

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rddc/rddc/ir"
)

// shareRepeats computes once a large aggregate that a query spells out several times, as it
// does to compare groups with their mean. It leaves them apart if a join sieves each, and so
// each makes only some of the groups.
//
//	join (aggregate by k (t), aggregate (aggregate by k (t)))  →  join (read x, aggregate (read x))
func shareRepeats(q *ir.Query) {
	r := &repeats{estimator: newEstimator(), alike: map[string][]*repeat{}, of: map[ir.Plan]*repeat{}}
	eachPlan(func(p ir.Plan, _ *ir.Columns) ir.Plan { r.find(p, true); return p })(q)
	eachPlan(r.replace)(q)
}

type repeats struct {
	*estimator
	alike map[string][]*repeat // by outline
	of    map[ir.Plan]*repeat
}

// A repeat is aggregates that all give the same rows.
type repeat struct {
	first  ir.Plan
	count  int
	whole  bool // some reader needs most of the groups
	shared *ir.Ref
}

func (r *repeats) find(p ir.Plan, whole bool) {
	if aggregate, ok := p.(*ir.Aggregate); ok {
		if whole = whole || len(aggregate.Keys) == 0; r.rows(aggregate.Input) >= negligibleRows && r.note(p, whole) {
			return
		}
	}
	for _, input := range ir.Inputs(p) {
		join, ok := p.(*ir.Join)
		r.find(input, whole && (!ok || !r.sieves(join, input)))
	}
}

func (r *repeats) sieves(join *ir.Join, input ir.Plan) bool {
	if join.BuildLeft {
		return input == join.Right && r.rows(join.Left) < r.rows(input)/2
	}
	return input == join.Left && r.rows(join) < r.rows(input)/2
}

// note reports whether p repeats an earlier plan.
func (r *repeats) note(p ir.Plan, whole bool) bool {
	key, ok := outline(p)
	if !ok {
		return false
	}
	i := slices.IndexFunc(r.alike[key], func(other *repeat) bool { return samePlan(other.first, p, map[*ir.Column]*ir.Column{}) })
	if i < 0 {
		i, r.alike[key] = len(r.alike[key]), append(r.alike[key], &repeat{first: p})
	}
	found := r.alike[key][i]
	r.of[p], found.count, found.whole = found, found.count+1, found.whole || whole
	return found.count > 1
}

func (r *repeats) replace(p ir.Plan, columns *ir.Columns) ir.Plan {
	within := func(p ir.Plan) ir.Plan {
		return ir.MapInputs(p, func(input ir.Plan) ir.Plan { return r.replace(input, columns) })
	}
	found := r.of[p]
	if found == nil || found.count == 1 || !found.whole {
		return within(p)
	}
	if found.shared == nil {
		found.shared = share("repeated", within(found.first), columns)
	}
	return &ir.Ref{Shared: found.shared.Shared, Sources: found.shared.Sources, Cols: p.Columns()}
}

// outline is the same for plans that are, and seldom for others. It fails for one that
// calls Go, which may count its calls.
func outline(p ir.Plan) (_ string, ok bool) {
	var text strings.Builder
	ok = true
	ir.WalkPlan(p, func(p ir.Plan) {
		if scan, isScan := p.(*ir.Scan); isScan {
			fmt.Fprint(&text, scan.Table.Name, scan.Fields)
		}
		for _, e := range ir.Exprs(p) {
			ok = ok && !ir.CallsGo(e)
			ir.Walk(e, func(e ir.Expr) {
				if c, isConst := e.(*ir.Const); isConst {
					fmt.Fprintln(&text, c.Value)
				}
			})
		}
	})
	return text.String(), ok
}

// samePlan reports whether b is a with other columns, and adds those to renamed.
func samePlan(a, b ir.Plan, renamed map[*ir.Column]*ir.Column) bool {
	return reflect.TypeOf(a) == reflect.TypeOf(b) && sameOperator(a, b) &&
		slices.EqualFunc(ir.Inputs(a), ir.Inputs(b), func(a, b ir.Plan) bool { return samePlan(a, b, renamed) }) &&
		slices.EqualFunc(ir.Exprs(a), ir.Exprs(b), func(a, b ir.Expr) bool { return ir.Equal(a, ir.Substitute(b, renamed)) }) &&
		slices.EqualFunc(ir.Defines(a), ir.Defines(b), func(a, b *ir.Column) bool { renamed[b] = a; return a.T == b.T })
}

// sameOperator compares all but the inputs, expressions and columns of two of one kind.
func sameOperator(a, b ir.Plan) bool {
	switch a := a.(type) {
	case *ir.Filter, *ir.Project, *ir.Union, *ir.Repeat:
		return true
	case *ir.Values:
		return len(a.Rows) == len(b.(*ir.Values).Rows)
	case *ir.Scan:
		return a.Table == b.(*ir.Scan).Table && slices.Equal(a.Fields, b.(*ir.Scan).Fields)
	case *ir.Ref:
		return a.Shared == b.(*ir.Ref).Shared && slices.Equal(a.Sources, b.(*ir.Ref).Sources)
	case *ir.Join:
		return a.Kind == b.(*ir.Join).Kind
	case *ir.Aggregate:
		return slices.EqualFunc(a.Aggs, b.(*ir.Aggregate).Aggs, func(a, b ir.Agg) bool {
			return a.Func == b.Func && a.Distinct == b.Distinct && (a.Arg == nil) == (b.Arg == nil) && (a.With == nil) == (b.With == nil)
		})
	}
	return false
}
