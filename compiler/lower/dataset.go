package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// Call lowers a query that reads and gives datasets. The chains before it become the
// start of the stages that scan their tables, and the one after it the end of those
// that give its result, so no row is stored where Go and SQL meet.
func Call(call *ir.QueryCall) *ir.Program {
	q := call.Query
	l := newLowerer(q)
	l.feeds = map[*ir.Table]*ir.Chain{}
	for i, table := range q.Inputs {
		l.feeds[table] = call.Inputs[i]
	}
	after := call.After
	if after == nil {
		row := q.Columns.New("row", ir.Opaque)
		after = &ir.Chain{In: row, Out: row}
	}
	pipelines := then(l.lower(q.Plan, demand{columns: q.OutputColumns()}), &ir.Pack{Query: q, Row: after.In})
	for _, step := range after.Steps {
		pipelines = then(pipelines, step)
	}
	l.program.Result = l.exchange(q.Plan, pipelines, &ir.Buffer{}, []*ir.Column{after.Out})
	return l.program
}

func feed(chain *ir.Chain, scan *ir.Scan, terms []ir.Expr) []pipeline {
	p := &ir.Stage{Source: &ir.Feed{Chain: chain, Table: scan.Table}, Steps: append(slices.Clone(chain.Steps), &ir.Unpack{Record: chain.Out, Scan: scan})}
	if len(terms) > 0 {
		p.Steps = append(p.Steps, &ir.Select{Predicate: ir.AllOf(terms...)})
	}
	return []pipeline{p}
}
