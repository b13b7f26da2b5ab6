package opt

import (
	"slices"

	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
)

// scanParts has scans read only the parts of nested values that are used, as columns of their
// own. No struct or list is then built to be taken apart again, and a filter on a part is a sieve.
//
//	filter buyer.zip < 9 (scan t [buyer])  →  filter "buyer.zip" < 9 (scan t ["buyer.zip"])
//	project x := items[i].sku (repeat len(items) at i (scan t [id, items]))  →  project x := "items[].sku" (scan t [id, "items[].sku"])
func scanParts(q *ir.Query) {
	needed := q.OutputColumns()
	noteSources := func(ref *ir.Ref) { needed = needed.Union(ir.SetOf(ref.Sources...)) }
	ir.WalkRefs(q.Plan, noteSources)
	for _, shared := range ir.SharedPlans(q.Plan) {
		ir.WalkRefs(shared.Plan, noteSources)
	}
	eachPlan(func(p ir.Plan, _ *ir.Columns) ir.Plan { return partFinder{q, needed}.rewrite(p) })(q)
}

// A partFinder rewrites a plan of which some columns are needed as they are.
type partFinder struct {
	*ir.Query
	needed ir.ColumnSet
}

func (f partFinder) rewrite(p ir.Plan) ir.Plan {
	if len(f.scans(p)) == 0 {
		return p
	}
	if split := f.splitStructs(p); !slices.ContainsFunc(f.scans(split), asksTooMuch) {
		p = split
	}
	var positions []*ir.Column
	ir.WalkPlan(p, func(p ir.Plan) {
		if repeat, ok := p.(*ir.Repeat); ok && repeat.Position != nil {
			positions = append(positions, repeat.Position)
		}
	})
	for _, position := range positions {
		p = f.scanElements(p, position)
	}
	return p
}

// scans returns those in p that have nested columns, and can be asked for their parts.
func (f partFinder) scans(p ir.Plan) (scans []*ir.Scan) {
	ir.WalkPlan(p, func(p ir.Plan) {
		scan, ok := p.(*ir.Scan)
		if ok && f.readsParts(scan.Table) && slices.ContainsFunc(scan.Cols, isNested) {
			scans = append(scans, scan)
		}
	})
	return scans
}

func (f partFinder) readsParts(t *ir.Table) bool {
	_, ok := t.Format.(table.PartFormat)
	return (ok || t.Cached) && !slices.Contains(f.Inputs, t)
}

// asksTooMuch reports whether a scan wants a struct within a struct from the cache, which has only the leaves.
func asksTooMuch(scan *ir.Scan) bool {
	return scan.Table.Cached && slices.ContainsFunc(scan.Fields, func(part int) bool {
		return part >= len(scan.Table.Fields) && table.Splits(table.PartOf(scan.Table.Fields, part).Type)
	})
}

func isNested(c *ir.Column) bool { return c.T.IsNested() }

// splitStructs replaces each struct of which only fields are used by those fields.
func (f partFinder) splitStructs(p ir.Plan) ir.Plan {
	p = f.dropAliases(p)
	for _, scan := range f.scans(p) {
		for i, whole := range scan.Cols {
			if !table.Splits(whole.T) || f.needed.Has(whole) {
				continue
			}
			split, fields := withoutColumn(scan, i), map[int]*ir.Column{}
			rewritten := rewriteExprs(p, func(e ir.Expr) ir.Expr {
				from, index, ok := ir.ExtractedField(e)
				if !ok || from != ir.Expr(whole) {
					return e
				}
				if fields[index] == nil {
					fields[index] = f.addPart(split, scan.Fields[i], index)
				}
				return fields[index]
			})
			if len(fields) > 0 && !f.used(rewritten).Has(whole) {
				return f.splitStructs(replaceOperator(rewritten, scan, split))
			}
		}
	}
	return p
}

// scanElements removes the Repeat that counts positions, if it only goes through a scanned
// list for the scalars in its elements.
func (f partFinder) scanElements(p ir.Plan, position *ir.Column) ir.Plan {
	var repeat *ir.Repeat
	without := ir.RewritePlan(p, func(p ir.Plan) ir.Plan {
		if r, ok := p.(*ir.Repeat); ok && r.Position == position {
			repeat = r
			return r.Input
		}
		return p
	})
	source, _ := rereads(repeat.Input)
	scan, _ := source.(*ir.Scan)
	if scan == nil || scan.Table.Cached || !f.readsParts(scan.Table) || scan.Repeating() != nil {
		return p
	}
	i := slices.IndexFunc(scan.Cols, func(c *ir.Column) bool { return c.T.Kind == value.List && ir.Equal(repeat.Times, ir.LengthOf(c)) })
	if i < 0 {
		return p
	}
	list, flat := scan.Cols[i], withoutColumn(scan, i)
	element, each := f.addPart(flat, scan.Fields[i], table.Elements), ir.ElementOf(list, position)
	rewritten := f.splitStructs(rewriteExprs(replaceOperator(without, scan, flat), func(e ir.Expr) ir.Expr {
		if ir.Equal(e, each) {
			return element
		}
		return e
	}))
	unreadable := func(s *ir.Scan) bool { return slices.ContainsFunc(s.Repeating(), isNested) || asksTooMuch(s) }
	if f.used(rewritten).Overlaps(ir.SetOf(list, position)) || slices.ContainsFunc(f.scans(rewritten), unreadable) {
		return p
	}
	return rewritten
}

// dropAliases puts a nested column in the place of each other name for it, if only
// expressions use that name.
func (f partFinder) dropAliases(p ir.Plan) ir.Plan {
	pinned, aliases := f.needed, map[*ir.Column]ir.Expr{}
	ir.WalkPlan(p, func(p ir.Plan) {
		pinned = pinned.Union(ir.Uses(ir.Exprs(ir.MapExprs(p, func(ir.Expr) ir.Expr { return ir.True }))...))
	})
	return ir.RewritePlan(p, func(p ir.Plan) ir.Plan {
		p = ir.MapExprs(p, func(e ir.Expr) ir.Expr { return ir.Substitute(e, aliases) })
		project, ok := p.(*ir.Project)
		if !ok {
			return p
		}
		return ir.Extend(project.Input, slices.DeleteFunc(slices.Clone(project.Defs), func(def ir.Def) bool {
			if c, ok := def.Expr.(*ir.Column); ok && isNested(c) && !pinned.Has(def.Column) {
				aliases[def.Column] = c
			}
			return aliases[def.Column] != nil
		})...)
	})
}

func (f partFinder) used(p ir.Plan) ir.ColumnSet {
	used := f.needed
	ir.WalkPlan(p, func(p ir.Plan) { used = used.Union(ir.Uses(ir.Exprs(p)...)) })
	return used
}

// addPart adds a column to a scan that is not yet in a plan.
func (f partFinder) addPart(scan *ir.Scan, outer, step int) *ir.Column {
	number := table.PartIn(scan.Table.Fields, outer, step)
	part := table.PartOf(scan.Table.Fields, number)
	scan.Cols, scan.Fields = append(scan.Cols, f.Columns.New(part.Name, part.Type)), append(scan.Fields, number)
	return scan.Cols[len(scan.Cols)-1]
}

func withoutColumn(scan *ir.Scan, i int) *ir.Scan {
	return &ir.Scan{Table: scan.Table, Cols: slices.Concat(scan.Cols[:i], scan.Cols[i+1:]), Fields: slices.Concat(scan.Fields[:i], scan.Fields[i+1:])}
}

func replaceOperator(p, old, replacement ir.Plan) ir.Plan {
	return ir.RewritePlan(p, func(p ir.Plan) ir.Plan {
		if p == old {
			return replacement
		}
		return p
	})
}

func rewriteExprs(p ir.Plan, f func(ir.Expr) ir.Expr) ir.Plan {
	return ir.RewritePlan(p, func(p ir.Plan) ir.Plan { return ir.MapExprs(p, func(e ir.Expr) ir.Expr { return ir.Rewrite(e, f) }) })
}
