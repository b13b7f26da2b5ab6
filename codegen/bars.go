package codegen

import (
	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	runtimewindow "github.com/rddc/rddc/runtime/window"
)

// barring stores only rows that may be among the first few of their groups, where the
// groups' keys come straight from the scan and turn out to have small codes.
func (g *generator) barring(sorted *ir.Sorted, write consumer) consumer {
	limit, ok := sorted.Limit.(*ir.Const)
	if !ok || sorted.Offset != nil || sorted.Per == 0 || sorted.Per == len(sorted.Keys) {
		return write
	}
	places, _ := limit.Int64()
	keys := ir.KeyColumns(sorted.Keys[:sorted.Per])
	return func(b *emit.Block, r row) {
		w := g.window
		if places < 1 || places > runtimewindow.MaxPlaces || !w.has(mapped(keys, func(c *ir.Column) ir.Expr { return c })...) {
			write(b, r)
			return
		}
		bars := g.prologue.Let("bars", windowPkg.call("NewBars", g.literal(int(places))))
		codes, memo := w.block.LetPair("codes", "memo", w.cursor.Method("Memo", mapped(keys, w.position)...))
		code := b.Let("code", codes.Index(w.i))
		group := memo.Index(code)
		b.If(emit.And(group.Op("==", emit.Int(0)), code.Op("!=", emit.Int(0))), func(b *emit.Block) { b.Set(group, bars.Method("NewGroup")) })
		b.If(bars.Method("Admit", group, rankOf(b, sorted.Keys[sorted.Per], r)), func(b *emit.Block) { write(b, r) })
	}
}
