package codegen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// A query generates one program: a struct that holds its parameters and exchanges,
// a method plan that wires them together, and a method for each stage.
type query struct {
	*file
	program *ir.Program
	title   string
	name    string // of the struct

	given     []*ir.Param          // the user's, and then the time if the query asks for it
	params    map[*ir.Param]string // to fields of the struct
	exchanges map[*ir.Exchange]*exchange
}

// An exchange is the generator's view of an ir.Exchange.
type exchange struct {
	*ir.Exchange
	*record
	handle *emit.Expr // the field that holds it at run time
	states []aggState // of an aggregate
	folds  []fold     // of a window
}

func (f *file) newQuery(program *ir.Program, title string) *query {
	q := &query{
		file: f, program: program, title: title, name: f.Local(title + " query"),
		params: map[*ir.Param]string{}, exchanges: map[*ir.Exchange]*exchange{},
	}
	for _, x := range program.Exchanges {
		groups, isGroups := x.Layout.(*ir.Groups)
		made := &exchange{Exchange: x, record: newRecord(f.Local(title+" "+x.Name()), x.Cols, x.NotNull, isGroups), handle: q.self().Dot(x.Name())}
		if isGroups {
			made.states = mapped(groups.Aggs, made.addState)
		}
		if windowed, ok := x.Layout.(*ir.Windowed); ok {
			f.addFolds(made, windowed.Calls)
		}
		q.exchanges[x] = made
	}
	names := emit.NewNames()
	q.given = appendIf(slices.Clip(program.Query.Params), ir.ReadsClock(program.Query.Plan), ir.Now)
	for _, p := range q.given {
		q.params[p] = names.Local(p.Name + " param")
	}
	return q
}

func (q *query) self() *emit.Expr { return emit.Name(q.receiver) }

func (q *query) result() *exchange { return q.exchanges[q.program.Result] }

// instance returns a new query struct whose parameters have the given values.
func (q *query) instance(value func(i int, p *ir.Param) *emit.Expr, fields ...*emit.Expr) *emit.Expr {
	for i, p := range q.program.Query.Params {
		fields = append(fields, emit.Field(q.params[p], value(i, p)))
	}
	if field, asked := q.params[ir.Now]; asked {
		fields = append(fields, emit.Field(field, fnPkg.call("Now")))
	}
	return address(emit.TallLiteral(emit.Name(q.name), fields...))
}

func (q *query) method(doc, name string, s emit.Signature, body func(*emit.Block, []*emit.Expr)) {
	q.Method(doc, param(q.receiver, pointerTo(emit.Name(q.name))), name, s, body)
}

// newEvaluator returns an evaluator whose prologue is at this point of b.
func (q *query) newEvaluator(b *emit.Block) *evaluator {
	g := &evaluator{literals: q.literals, params: map[*ir.Param]*emit.Expr{}, prologue: b.Detached(), newBatch: b.Detached()}
	g.splicer = q.newSplicer(g.prologue, q.self().Dot("args"), nil)
	for p, field := range q.params {
		g.params[p] = q.self().Dot(field)
	}
	b.Include(g.prologue)
	return g
}

func (q *query) declare() {
	fields := mapped(q.given, func(p *ir.Param) emit.Param { return param(q.params[p], goType(p.T)) })
	for _, x := range q.program.Exchanges {
		fields = append(fields, param(x.Name(), q.exchanges[x].handleType()))
	}
	fields = appendIf(fields, q.result().element != nil, param("args", fusedPkg.name("Args")))
	q.Struct(fmt.Sprintf("%s is one run of the query at %s.", q.name, q.program.Query.Origin), q.name, fields)
	for _, x := range q.program.Exchanges {
		q.exchanges[x].declare(q.file)
		for _, fold := range q.exchanges[x].folds {
			fold.declare(q.file)
		}
	}
	if callsGo(q.program.Query.Plan) {
		q.method("CallsUsersCode has a cluster check that a task which runs again gives the same rows.", "CallsUsersCode", emit.Takes(), func(*emit.Block, []*emit.Expr) {})
	}
	q.method("plan connects the stages, and returns their result.", "plan", q.planSignature(), q.plan)
	for i, text := range ir.FormatStages(q.program) {
		heading, steps, _ := strings.Cut(text, "\n")
		q.stage(heading+"\n\n"+asCodeBlock(steps), q.program.Stages[i])
		if x := q.completedBy(q.program.Stages, i); x != nil {
			q.declareMerge(x)
			q.declareRound(x)
		}
	}
}

func callsGo(plan ir.Plan) (calls bool) {
	for _, shared := range append(ir.SharedPlans(plan), &ir.Shared{Plan: plan}) {
		ir.WalkPlan(shared.Plan, func(p ir.Plan) { calls = calls || slices.ContainsFunc(ir.Exprs(p), ir.CallsGo) })
	}
	return calls
}

// asCodeBlock indents the lines of a printed plan as a doc comment needs them.
func asCodeBlock(lines string) string { return strings.ReplaceAll("\n"+lines, "\n  ", "\n\t")[1:] }

func (q *query) planSignature() emit.Signature {
	return emit.Takes(param("run", pointerTo(execPkg.name("Run")))).Gives(execPkg.name("Rows").Index(q.result().goType()))
}

func exchangeType(x *ir.Exchange) string {
	switch layout := x.Layout.(type) {
	case *ir.JoinTable:
		if layout.Meets {
			return "Side"
		}
		return "Join"
	case *ir.Sorted:
		return "Sorted"
	case *ir.Windowed:
		return "Windows"
	case *ir.Groups:
		if len(layout.Keys) > 0 {
			return "Groups"
		}
	}
	return "Rows"
}

// handleType is generic only where it must be, since Go compiles each method for each type.
func (x *exchange) handleType() *emit.Expr {
	name := exchangeType(x.Exchange)
	if name == "Side" || name == "Join" || name == "Groups" {
		return pointerTo(execPkg.name(name))
	}
	return execPkg.name(name).Index(x.goType())
}

// completedBy returns the exchange of which the i-th stage is the last writer, if any.
func (q *query) completedBy(stages []*ir.Stage, i int) *exchange {
	if i+1 < len(stages) && stages[i+1].Sink == stages[i].Sink {
		return nil
	}
	return q.exchanges[stages[i].Sink]
}
