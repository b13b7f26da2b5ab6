package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
)

// startCount has the stage count its rows, if the query is to be analysed.
func (g *generator) startCount(b *emit.Block) {
	if g.counts || g.program.Query.Analyze {
		count := b.Let("count", g.task.Method("Count", emit.String(g.stage.Name()), emit.Int(len(g.stage.Steps))))
		b.Defer(count.Method("End"))
		g.passed = b.Let("passed", count.Dot("Rows"))
	}
}

// counted returns consume, after a count of the rows that have only the given steps to go.
func (g *generator) counted(rest []ir.Step, consume consumer) consumer {
	if g.passed == nil {
		return consume
	}
	done := len(g.stage.Steps) - len(rest)
	return func(b *emit.Block, r row) {
		b.Increment(g.passed.Index(emit.Int(done)))
		consume(b, r)
	}
}
