package opt

import (
	"fmt"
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
	i := slices.IndexFunc(r.alike[key], func(other *repeat) bool { return ir.SamePlan(other.first, p, map[*ir.Column]*ir.Column{}) })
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
