package ir

import "fmt"

var windowNames = [...]string{
	RowNumber: "row_number", Rank: "rank", DenseRank: "dense_rank", PercentRank: "percent_rank", CumeDist: "cume_dist",
	Ntile: "ntile", Lag: "lag", Lead: "lead", FirstValue: "first_value", LastValue: "last_value", NthValue: "nth_value",
}

func (p *printer) windowed(w *Windowed) string {
	text := "window" + optional(" for each ", list(KeyColumns(w.Keys[:w.Per]), p.column))
	if len(w.Keys) > w.Per {
		text += " " + p.sorted(&Sorted{Keys: w.Keys[w.Per:]})
	}
	return text + optional(", top ", p.condition(w.Limit)) + ": " + list(w.Calls, p.windowCall)
}

func (p *printer) windowCall(c WindowCall) string {
	if c.Kind == Aggregated {
		return p.agg(c.Agg) + p.frame(c.Frame) + optional(" read by ", p.condition(c.Read))
	}
	var args []Expr
	for _, arg := range []Expr{c.Arg, c.N, c.Default} {
		if arg != nil {
			args = append(args, arg)
		}
	}
	text := fmt.Sprintf("%s := %s(%s)", p.column(c.Column), windowNames[c.Kind], list(args, p.expr))
	return text + optional(" FILTER ", p.condition(c.Filter)) + p.frame(c.Frame)
}

func (p *printer) frame(f Frame) string {
	if f.Equal(Frame{}) {
		return ""
	}
	edge := func(e Edge, unbounded string) string {
		switch {
		case e.Kind == Unbounded:
			return unbounded
		case e.Kind == Current:
			return "current"
		case f.Unit == InRange:
			return p.expr(e.At)
		case e.Kind == Preceding:
			return p.expr(e.At) + " preceding"
		}
		return p.expr(e.At) + " following"
	}
	unit := [...]string{InRows: "rows", InGroups: "groups", InRange: "range"}[f.Unit]
	excluded := [...]string{ExcludeRow: "row", ExcludeGroup: "group", ExcludeTies: "ties"}[f.Exclude]
	return fmt.Sprintf(" over %s from %s to %s%s", unit, edge(f.From, "first"), edge(f.To, "last"), optional(" excluding ", excluded))
}

func (p *printer) rounds(r *Rounds) string {
	text := "in rounds"
	if r.Distinct {
		text += ", distinct"
	}
	return text + optional(", until there are ", p.condition(r.Enough)) + optional(" where ", p.condition(r.Counted))
}
