package codegen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// A generator generates the function of one stage.
type generator struct {
	*query
	*evaluator
	stage   *ir.Stage
	tables  map[*ir.Exchange]*emit.Expr // the join tables that it uses
	indexed map[*ir.Exchange]*emit.Expr // and their rows
	opened  *emit.Block                 // runs once, when those are at hand
	settle  *emit.Block                 // must run before the aggregates' states are read
	window  *window                     // nil unless the source is a table
	batch   *batch                      // nil unless it is an exchange's rows

	lastSieve func(*emit.Block, *window) // nil unless the sink has one for a scan
}

// A sink is the code that writes to an exchange.
type sink struct {
	write consumer
	flush func(*emit.Block) // after each batch
	close func(*emit.Block) // after the last
}

func nothing(*emit.Block) {}

func (q *query) stage(doc string, s *ir.Stage) {
	q.method(doc, s.Name(), emit.Takes(param("t", pointerTo(execPkg.name("Task")))), func(b *emit.Block, args []*emit.Expr) {
		g := &generator{query: q, evaluator: q.newEvaluator(b), stage: s, tables: map[*ir.Exchange]*emit.Expr{}, indexed: map[*ir.Exchange]*emit.Expr{}}
		g.task, g.watcher = args[0], args[0]
		g.startCount(b)
		for _, x := range s.JoinTables() {
			g.tables[x] = b.Let(x.Name(), q.exchanges[x].handle.Method("Table", g.task))
			g.indexed[x] = b.Let(x.Name()+" rows", execPkg.name("Indexed").Index(q.exchanges[x].goType()).Call(g.tables[x]))
		}
		g.opened, g.settle = b.Detached(), b.Detached()
		b.Include(g.opened)
		out := g.sink(b, s.Sink)
		g.source(b, g.fuse(s.Steps, out.write), out.flush)
		out.close(b)
	})
}

// fuse returns the consumer that takes a row through the steps and then to consume.
func (g *generator) fuse(steps []ir.Step, consume consumer) consumer {
	if len(steps) == 0 {
		return g.counted(steps, consume)
	}
	rest := g.fuse(steps[1:], consume)
	return g.counted(steps, func(b *emit.Block, r row) {
		switch step := steps[0].(type) {
		case *ir.Select:
			g.filter(b, r, step.Predicate, rest)
		case *ir.Compute:
			g.compute(b, r, step, rest)
		case *ir.Replicate:
			b.Range(int64Type.Call(g.expr(b, r, step.Times).code), func(b *emit.Block, i *emit.Expr) {
				if step.Position != nil {
					r = r.with(row{step.Position: {code: b.Let("position", i.Op("+", emit.Int(1))), t: ir.BigInt}})
				}
				rest(b, r)
			})
		case *ir.Unnest:
			g.unnest(b, r, step, rest)
		case *ir.Unpack:
			rest(b, g.unpack(r, step))
		case *ir.Pack:
			rest(b, g.pack(b, r, step))
		case *ir.Recall:
			rest(b, g.recall(b, r, step))
		case *ir.Probe:
			g.probe(b, r, step, rest)
		default:
			panic(fmt.Sprintf("codegen: unknown step %T", step))
		}
	})
}

// filter passes on the rows for which the predicate is true.
func (g *generator) filter(b *emit.Block, r row, predicate ir.Expr, consume consumer) {
	b.If(g.holds(b, r, predicate), func(b *emit.Block) { consume(b, r.knowing(ir.NotNullIf(predicate, true))) })
}

// compute gives each new column a variable. Constants get one too, because Go would
// do arithmetic on them by its own rules.
func (g *generator) compute(b *emit.Block, r row, step *ir.Compute, consume consumer) {
	added := row{}
	for _, def := range step.Defs {
		v := g.expr(b, r, def.Expr)
		if _, renames := def.Expr.(*ir.Column); !renames && v.isNull() != emit.True {
			if v.t == ir.Opaque {
				v.code = b.Open(def.Column.Name, v.code) // a user's function may count, or panic
			} else {
				v.code = b.Let(def.Column.Name, v.code)
			}
			if len(v.nulls) > 1 {
				v.nulls = []*emit.Expr{b.Let(def.Column.Name+" null", v.isNull())}
			}
		}
		added[def.Column] = v
	}
	consume(b, r.with(added))
}

func (g *generator) source(b *emit.Block, consume consumer, flush func(*emit.Block)) {
	switch source := g.stage.Source.(type) {
	case *ir.TableSource:
		g.scan(b, source, consume, flush)
	case *ir.Feed:
		b.Drain("batch", execPkg.name("Batches").Index(g.elementOf(source)).Call(g.task), func(b *emit.Block, batch *emit.Expr) {
			eachElement(b, batch, source.In, consume)
			flush(b)
		})
	case *ir.Values:
		b.Include(g.newBatch)
		g.values(b, source, consume)
	case *ir.Series:
		g.series(b, source, consume, flush)
	case *ir.Meeting:
		g.pairs(b, source, consume, flush)
	case *ir.Newest:
		g.stored(b, g.exchanges[source.Of], consume, flush)
	case *ir.Read:
		g.stored(b, g.exchanges[source.From], consume, flush)
	}
}

func (g *generator) stored(b *emit.Block, from *exchange, consume consumer, flush func(*emit.Block)) {
	if _, ok := from.Layout.(*ir.Windowed); ok {
		g.windowed(b, from, consume, flush)
		return
	}
	input := b.Let("input", execPkg.name("NewReader").Index(from.goType()).Call(g.task))
	b.While(input.Method("Next"), func(b *emit.Block) {
		rows := b.Let("rows", input.Dot("Rows"))
		b.Include(g.newBatch)
		g.batch = &batch{from: from, rows: rows, block: b.Detached()}
		b.Include(g.batch.block)
		b.Range(rows, func(b *emit.Block, i *emit.Expr) {
			g.batch.i = i
			consume(b, from.read(b, b.Let("in", address(rows.Index(i)))))
		})
		flush(b)
	})
}

func (g *generator) series(b *emit.Block, source *ir.Series, consume consumer, flush func(*emit.Block)) {
	counter := b.Let("counter", g.task.Method("Counter"))
	b.While(counter.Method("Next"), func(b *emit.Block) {
		b.Include(g.newBatch)
		first := b.Let("first", counter.Dot("Before").Op("+", emit.Int(1)))
		b.Range(counter.Dot("Len"), func(b *emit.Block, i *emit.Expr) {
			consume(b, row{source.Position: {code: b.Let("position", first.Op("+", i)), t: ir.BigInt}})
		})
		flush(b)
	})
}

func (g *generator) values(b *emit.Block, source *ir.Values, consume consumer) {
	if len(source.Cols) == 0 {
		b.Range(emit.Int(len(source.Rows)), func(b *emit.Block, _ *emit.Expr) { consume(b, row{}) })
		return
	}
	rec := newRecord(g.Local(g.title+" values"+strconv.Itoa(g.stage.ID)), source.Cols, ir.Nullability{}.NotNull(source), false)
	rec.declare(g.file)
	literals := mapped(source.Rows, func(exprs []ir.Expr) *emit.Expr {
		r := row{}
		for i, v := range g.exprs(b, nil, exprs...) {
			r[source.Cols[i]] = v
		}
		return emit.Literal(nil, rec.elements(g.task, r)...)
	})
	rows := b.Let("rows", emit.TallLiteral(sliceOf(rec.goType()), literals...))
	b.Each("in", rows, func(b *emit.Block, in *emit.Expr) { consume(b, rec.load(in)) })
}

func (g *generator) sink(b *emit.Block, into *ir.Exchange) sink {
	if into == nil {
		return sink{write: func(*emit.Block, row) {}, flush: nothing, close: nothing}
	}
	x := g.exchanges[into]
	switch layout := x.Layout.(type) {
	case *ir.Groups:
		if len(layout.Keys) == 0 {
			return g.totalSink(b, x)
		}
		return g.groupSink(b, x)
	case *ir.Windowed:
		return g.pileSink(b, x, &layout.Sorted)
	case *ir.Sorted:
		if layout.Per > 0 {
			return g.pileSink(b, x, layout)
		}
		if layout.Limit != nil {
			return g.topSink(b, x, layout)
		}
	}
	return g.appending(x, g.writer(b, x))
}

// appending is the sink for a writer that has Rows and Flush.
func (g *generator) appending(x *exchange, out *emit.Expr) sink {
	flush := func(b *emit.Block) { b.Do(out.Method("Flush")) }
	keeper := g.task
	if _, scans := g.stage.Source.(*ir.TableSource); scans && g.program.Query.Write != nil && x == g.result() {
		if _, plain := x.Layout.(*ir.Buffer); plain {
			keeper = out
		}
	}
	write := func(b *emit.Block, r row) {
		b.Append(out.Dot("Rows"), x.literal(keeper, r))
		if slices.ContainsFunc(g.stage.Steps, multiplies) {
			b.If(length(out.Dot("Rows")).Op("%", execPkg.name("Burst")).Op("==", emit.Int(0)), flush)
		}
	}
	return sink{write: write, flush: flush, close: nothing}
}

// multiplies reports whether a step can make more rows of one batch than memory holds.
func multiplies(step ir.Step) bool {
	switch step := step.(type) {
	case *ir.Probe:
		return step.Kind == ir.Inner || step.Kind == ir.Left
	case *ir.Replicate, *ir.Unnest:
		return true
	}
	return false
}

func (g *generator) writer(b *emit.Block, x *exchange) *emit.Expr {
	return b.Open("out", execPkg.name("NewWriter").Index(x.goType()).Call(g.task))
}
