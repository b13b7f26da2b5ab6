package codegen

import (
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// stagesOf returns the stages that run in each round of an exchange or, for nil, just once.
func (q *query) stagesOf(round *ir.Exchange) []*ir.Stage {
	return slices.DeleteFunc(slices.Clone(q.program.Stages), func(s *ir.Stage) bool { return s.Round != round })
}

// recursion returns the exec.Recursion of an exchange.
func (p *planner) recursion(b *emit.Block, x *exchange, rounds *ir.Rounds) *emit.Expr {
	fields := []*emit.Expr{emit.Field("Round", p.self().Dot(x.methodName("round")))}
	stages := p.stagesOf(x.Exchange)
	if !slices.ContainsFunc(stages, func(s *ir.Stage) bool { n, ok := s.Source.(*ir.Newest); return !ok || n.Of != s.Sink }) {
		functions := sliceOf(emit.Takes(param("", pointerTo(execPkg.name("Task")))).Type())
		fields = append(fields, emit.Field("Direct", emit.Literal(functions, mapped(stages, func(s *ir.Stage) *emit.Expr { return p.self().Dot(s.Name()) })...)))
	}
	if len(rounds.Invariants) > 0 {
		handles := mapped(rounds.Invariants, func(x *ir.Exchange) *emit.Expr { return p.exchanges[x].handle })
		fields = append(fields, emit.Field("Invariants", emit.Literal(sliceOf(execPkg.name("Dependency")), handles...)))
	}
	if rounds.Distinct {
		fields = append(fields, emit.Field("Distinct", x.sortKeys(b, ir.Ascending(x.Cols))))
	}
	fields = append(fields, emit.Field("Enough", p.count(b, rounds.Enough, execPkg.name("NoLimit"))))
	fields = appendIf(fields, rounds.Counted != nil, emit.Field("Count", p.self().Dot(x.methodName("count"))))
	return emit.TallLiteral(execPkg.name("Recursion").Index(x.goType()), fields...)
}

// declareRound generates the method that plans a round. It works on a copy of the query,
// since the exchanges of a round are its own.
func (q *query) declareRound(x *exchange) {
	rounds, ok := x.Layout.(*ir.Rounds)
	if !ok {
		return
	}
	if rounds.Counted != nil {
		q.declareCount(x, rounds.Counted)
	}
	stageType := execPkg.name("Stage")
	signature := emit.Takes(param("run", pointerTo(execPkg.name("Run"))), param("newest", execPkg.name("Source"))).Gives(sliceOf(stageType))
	q.method(x.methodName("round")+" plans one round of "+x.Name()+".", x.methodName("round"), signature, func(b *emit.Block, args []*emit.Expr) {
		b.Set(q.self(), emit.Name("new").Call(emit.Prefix("*", q.self())))
		p := &planner{query: q, evaluator: q.newEvaluator(b), run: args[0], newest: args[1]}
		b.Return(emit.Literal(sliceOf(stageType), p.wire(b, x.Exchange)...))
	})
}

// declareCount generates the method that counts the rows which the query goes on to keep.
func (q *query) declareCount(x *exchange, counted ir.Expr) {
	q.method("", x.methodName("count"), emit.Takes(param("rows", sliceOf(x.goType()))).Gives(intType), func(b *emit.Block, args []*emit.Expr) {
		g, n := q.newEvaluator(b), b.Var("n", intType)
		b.Range(args[0], func(b *emit.Block, i *emit.Expr) {
			b.If(g.holds(b, x.load(b.Let("in", address(args[0].Index(i)))), counted), func(b *emit.Block) { b.Increment(n) })
		})
		b.Return(n)
	})
}
