package codegen

import (
	"slices"

	"github.com/rddc/rddc/codegen/internal/emit"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// A window is the code that runs once for each window of a scan, between its sieves
// and its loop over rows. Steps and sinks put work there that is quicker in bulk.
type window struct {
	source  *ir.TableSource
	cursor  *emit.Expr
	notNull ir.ColumnSet // by declaration, or by the sieves so far
	early   *emit.Block  // runs before the first sieve is given

	block   *emit.Block
	n       *emit.Expr // how many rows are selected
	vectors map[*ir.Column]vector
	i       *emit.Expr // the row that the fused loop is at

	derived map[*ir.Column][]*ir.Column // for columns that the stage computes, see coded
	caching int                         // the number of columns of the cached expression being generated
}

// A vector is a column's selected rows. For strings, values are places in strings.
type vector struct{ values, strings, nulls *emit.Expr }

// scan generates the loop over a table's windows.
func (g *generator) scan(b *emit.Block, source *ir.TableSource, consume consumer, flush func(*emit.Block)) {
	w := &window{source: source, cursor: b.Let("scan", g.task.Method("Scan")), notNull: ir.Nullability{}.NotNull(source.Scan)}
	g.window, g.scanned = w, w
	w.derive(g.stage.Steps)
	w.early = b.Detached()
	b.Include(w.early)
	for _, sieve := range source.Sieves {
		g.sieve(b, w, sieve)
	}
	if g.lastSieve != nil {
		g.lastSieve(b, w)
	}
	b.While(w.cursor.Method("Next"), func(b *emit.Block) {
		b.Include(g.newBatch)
		w.fetch(b, source.Cols)
		w.each(b, consume)
		flush(b)
	})
}

// each generates the loop over the rows last fetched.
func (w *window) each(b *emit.Block, consume consumer) {
	w.block = b.Detached()
	b.Include(w.block)
	b.Range(w.n, func(b *emit.Block, i *emit.Expr) {
		w.i = i
		consume(b, w.row(i))
	})
	w.i = nil
}

func (w *window) position(c *ir.Column) *emit.Expr { return emit.Int(slices.Index(w.source.Cols, c)) }

// has reports whether the expressions use the table's own columns alone.
func (w *window) has(exprs ...ir.Expr) bool {
	return w != nil && ir.Uses(exprs...).Within(ir.SetOf(w.source.Cols...))
}

var fetchMethods = map[value.Layout]string{value.Ints: "Ints", value.Floats: "Floats", value.Wides: "Wides"}

// fetch makes the selected rows of some columns available. Those that no code goes
// on to read are never fetched. Cutting each to n spares the loop its bounds checks.
func (w *window) fetch(b *emit.Block, columns []*ir.Column) {
	w.n, w.vectors = b.Let("n", w.cursor.Method("Len")), map[*ir.Column]vector{}
	for _, c := range columns {
		var v vector
		if c.T.Layout() == value.Strings {
			v.strings = b.Let(c.Name, w.cursor.Method("Strings", w.position(c)))
			v.values = b.Let(c.Name+" at", w.cursor.Method("StringIndex", w.position(c)).To(w.n))
		} else {
			v.values = b.Let(c.Name, w.cursor.Method(fetchMethods[c.T.Layout()], w.position(c)).To(w.n))
		}
		if !w.notNull.Has(c) {
			v.nulls = b.Let(c.Name+" null", w.cursor.Method("Nulls", w.position(c)).To(w.n))
		}
		w.vectors[c] = v
	}
}

// row returns the i-th selected row of the columns last fetched.
func (w *window) row(i *emit.Expr) row {
	r := row{}
	for c, vector := range w.vectors {
		v := val{code: fromStored(vector.values.Index(i), c.T), t: c.T}
		if vector.strings != nil {
			v.code, v.borrowed = vector.strings.Method("At", intType.Call(v.code)), !w.source.Table.Cached
		}
		if vector.nulls != nil {
			v.nulls = []*emit.Expr{vector.nulls.Index(i)}
		}
		r[c] = v
	}
	return r
}
