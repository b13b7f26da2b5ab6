package codegen

import (
	"cmp"
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// A planner generates the method that wires a query's stages and exchanges into RDDs.
type planner struct {
	*query
	*evaluator
	run     *emit.Expr
	newest  *emit.Expr // the source of a round
	buckets map[*ir.Buckets]*emit.Expr
}

func (q *query) plan(b *emit.Block, args []*emit.Expr) {
	p := &planner{query: q, evaluator: q.newEvaluator(b), run: args[0], buckets: map[*ir.Buckets]*emit.Expr{}}
	for _, buckets := range q.program.Buckets {
		tables := mapped(buckets.Tables, func(t *ir.Table) *emit.Expr { return q.tables[t] })
		lineUp := p.run.Method("Buckets", tables...)
		if buckets.Ranges {
			lineUp = p.run.Method("KeyRanges")
		}
		p.buckets[buckets] = b.Let(buckets.Name(), lineUp)
	}
	p.wire(b, nil)
	if result := q.result(); exchangeType(result.Exchange) == "Sorted" {
		b.Return(result.handle.Dot("Rows"))
	} else {
		b.Return(result.handle)
	}
}

// wire makes the stages that run in each round of an exchange, or else those that run once,
// and what they write. It returns the writers of that exchange.
func (p *planner) wire(b *emit.Block, round *ir.Exchange) []*emit.Expr {
	stages := map[*ir.Stage]*emit.Expr{}
	writers := map[*ir.Exchange][]*emit.Expr{}
	list := p.stagesOf(round)
	for i, s := range list {
		// No stage waits for the side of a meeting: it is sieved by one only if that ran first.
		awaited := slices.DeleteFunc(s.JoinTables(), func(x *ir.Exchange) bool { return x.Layout.(*ir.JoinTable).Meets })
		stages[s] = b.Let(s.Name(), execPkg.call("NewStage", slices.Concat(
			[]*emit.Expr{emit.String(s.Name()), p.source(b, s, mapped(s.After, func(before *ir.Stage) *emit.Expr { return stages[before] })), p.self().Dot(s.Name())},
			mapped(awaited, func(x *ir.Exchange) *emit.Expr { return p.exchanges[x].handle }),
		)...))
		writers[s.Sink] = append(writers[s.Sink], stages[s])
		if x := p.completedBy(list, i); x != nil && x.Exchange != round {
			b.Set(x.handle, p.newExchange(b, x, writers[s.Sink]))
			p.keepWithin(b, x, stages[s])
		}
	}
	return writers[round]
}

// keepWithin tells an exchange that it need not shuffle what its one writer gives it.
func (p *planner) keepWithin(b *emit.Block, x *exchange, writer *emit.Expr) {
	switch _, isJoin := x.Layout.(*ir.JoinTable); {
	case x.Buckets == nil:
	case isJoin:
		b.Do(x.handle.Method("Within", p.buckets[x.Buckets]))
	default:
		b.Do(x.handle.Method("Within", writer))
	}
}

func (p *planner) source(b *emit.Block, s *ir.Stage, after []*emit.Expr) *emit.Expr {
	switch source := s.Source.(type) {
	case *ir.TableSource:
		args := append([]*emit.Expr{p.tables[source.Table]}, mapped(source.Fields, emit.Int)...)
		if source.Buckets != nil && source.Buckets.Ranges {
			args = slices.Insert(args, 0, emit.Int(slices.Index(source.Cols, source.Ascending())))
		}
		return cmp.Or(p.buckets[source.Buckets], p.run).Method("Scan", args...)
	case *ir.Feed:
		return fusedPkg.call("Feed", fusedPkg.name("Arg").Index(rddPkg.name("Dataset").Index(p.elementOf(source))).Call(p.self().Dot("args"), emit.Int(source.Dataset.Index)))
	case *ir.Meeting:
		return p.meet(b, p.run, source)
	case *ir.Series:
		return execPkg.call("Series", p.count(b, source.Length, emit.Int(0)))
	case *ir.Newest:
		return p.newest
	case *ir.Read:
		handle := p.exchanges[source.From].handle
		switch source.From.Layout.(type) {
		case *ir.JoinTable:
			if s.After[0].Sink != nil {
				return handle.Method("Unmatched", after...)
			}
			return handle.Method("ReadBack", append([]*emit.Expr{emit.Bool(source.Matched)}, after...)...)
		case *ir.Buffer:
			return handle.Method("Share")
		case *ir.Windowed:
			return handle.Method("Read", emit.Bool(p.exchanges[source.From].sliceable()))
		}
		return handle.Method("Read")
	}
	return execPkg.call("Once")
}

func (p *planner) newExchange(b *emit.Block, x *exchange, writers []*emit.Expr) *emit.Expr {
	construct := func(name string, how *emit.Expr) *emit.Expr {
		return execPkg.call(name, append([]*emit.Expr{how}, writers...)...)
	}
	switch layout := x.Layout.(type) {
	case *ir.JoinTable:
		return construct("New"+exchangeType(x.Exchange), x.joinKeys(b, layout))
	case *ir.Sorted:
		return construct("NewSorted", x.order(b, p.evaluator, layout))
	case *ir.Windowed:
		return construct("NewWindows", x.order(b, p.evaluator, &layout.Sorted))
	case *ir.Rounds:
		return execPkg.call("NewRounds", append([]*emit.Expr{p.run, p.recursion(b, x, layout)}, writers...)...)
	case *ir.Groups:
		if len(layout.Keys) > 0 {
			return construct("NewGroups", p.grouping(x))
		}
		return construct("NewTotal", p.self().Dot(x.methodName("merge")))
	}
	return execPkg.name("NewRows").Index(x.goType()).Call(writers...)
}
