package ir

import "fmt"

// FormatPlan returns p as an indented tree, after the shared plans that it reads.
func FormatPlan(plan Plan) string {
	p := new(printer)
	for _, shared := range SharedPlans(plan) {
		p.line(0, "shared %s", formatName(shared.Name))
		p.plan(1, shared.Plan)
	}
	p.plan(0, plan)
	return p.String()
}

func (p *printer) plan(depth int, plan Plan) {
	p.line(depth, "%s", p.operator(plan))
	for _, s := range Subqueries(Exprs(plan)...) {
		switch s.Kind {
		case Exists:
			p.line(depth+1, "%s: exists", p.expr(s))
		case Any:
			p.line(depth+1, "%s: any %s", p.expr(s), p.expr(s.Value))
		default:
			p.line(depth+1, "%s: scalar %s", p.expr(s), p.expr(s.Value))
		}
		p.plan(depth+2, s.Plan)
	}
	for _, input := range Inputs(plan) {
		p.plan(depth+1, input)
	}
}

var joinNames = [...]string{
	Inner: "inner", Left: "left", Full: "full", AsOf: "asof", Single: "single", Semi: "semi", Anti: "anti", Mark: "mark",
}

func (p *printer) operator(plan Plan) string {
	switch plan := plan.(type) {
	case *Scan:
		return fmt.Sprintf("scan %s %s", formatName(plan.Table.Name), p.columns(plan.Cols))
	case *Values:
		rows := shortList(plan.Rows, func(row []Expr) string { return "(" + list(row, p.expr) + ")" })
		return "values " + p.columns(plan.Cols) + optional(" ", rows)
	case *Filter:
		return "filter " + p.expr(plan.Predicate)
	case *Project:
		return "project " + list(plan.Defs, p.def)
	case *Join:
		text := joinNames[plan.Kind] + " join" + optional(" on ", p.condition(plan.On)) + p.mark(plan.Mark, plan.Test)
		switch {
		case plan.Open != nil:
			text += ", planned at run time"
		case plan.BuildLeft:
			text += ", indexing the left"
		}
		return text
	case *Aggregate:
		return p.groups(&Groups{Keys: plan.Keys, Aggs: plan.Aggs})
	case *Order:
		return p.sorted(&Sorted{Keys: plan.Keys, Limit: plan.Limit, Offset: plan.Offset, Per: plan.Per})
	case *Union:
		return "union " + p.columns(plan.Cols) + " of " + list(plan.Sources, p.columns)
	case *Repeat:
		if plan.Position != nil {
			return "repeat for " + p.column(plan.Position) + " from 1 to " + p.expr(plan.Times)
		}
		return "repeat " + p.expr(plan.Times) + " times"
	case *Window:
		return p.windowed(&Windowed{Sorted{Keys: plan.Keys, Per: plan.Per, Limit: plan.Top}, plan.Calls})
	case *Recursion:
		rounds := p.rounds(&Rounds{Distinct: plan.Distinct, Enough: plan.Enough})
		return fmt.Sprintf("union %s of %s, %s %s", p.columns(plan.Cols), p.columns(plan.Seeds), p.columns(plan.Sources), rounds)
	case *Frontier:
		return fmt.Sprintf("read newest %s as %s", p.columns(plan.Seeds), p.columns(plan.Cols))
	case *Ref:
		return fmt.Sprintf("read %s %s as %s", formatName(plan.Shared.Name), p.columns(plan.Sources), p.columns(plan.Cols))
	}
	return fmt.Sprintf("%T", plan)
}

func optional(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// condition returns e, or nothing if it is absent or always true.
func (p *printer) condition(e Expr) string {
	if e == nil || IsConst(e, true) {
		return ""
	}
	return p.expr(e)
}

func (p *printer) columns(columns []*Column) string { return "[" + list(columns, p.column) + "]" }

func (p *printer) def(d Def) string { return p.column(d.Column) + " := " + p.expr(d.Expr) }

func (p *printer) mark(mark *Column, test Expr) string {
	if mark == nil {
		return optional(" nearest by ", p.condition(test))
	}
	return " as " + p.column(mark) + optional(" testing ", p.condition(test))
}

func (p *printer) groups(g *Groups) string {
	return "aggregate" + optional(" by ", list(g.Keys, p.column)) + optional(": ", list(g.Aggs, p.agg))
}

func (p *printer) agg(a Agg) string {
	arg := "*"
	if a.Arg != nil {
		arg = p.expr(a.Arg)
	}
	if a.With != nil {
		arg += ", " + p.expr(a.With)
	}
	if a.Distinct {
		arg = "DISTINCT " + arg
	}
	return p.column(a.Column) + " := " + a.Func.Name + "(" + arg + ")" + optional(" FILTER ", p.condition(a.Filter))
}

func (p *printer) sorted(s *Sorted) string {
	keys := list(s.Keys, func(k SortKey) string {
		text := p.column(k.Column)
		if k.Desc {
			text += " DESC"
		}
		if k.NullsFirst {
			text += " NULLS FIRST"
		}
		return text
	})
	text := "order" + optional(" by ", keys) + optional(" limit ", p.condition(s.Limit)) + optional(" offset ", p.condition(s.Offset))
	return text + optional(" for each ", list(s.Keys[:s.Per], func(k SortKey) string { return p.column(k.Column) }))
}
