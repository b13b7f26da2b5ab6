package sql

import (
	"cmp"

	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

var (
	frameUnits = map[string]ir.FrameUnit{"rows": ir.InRows, "groups": ir.InGroups, "range": ir.InRange}
	edgeKinds  = map[string]ir.EdgeKind{"unbounded": ir.Unbounded, "preceding": ir.Preceding, "current": ir.Current, "following": ir.Following}
	exclusions = map[string]ir.Exclusion{"current row": ir.ExcludeRow, "group": ir.ExcludeGroup, "ties": ir.ExcludeTies}
)

// frame binds a window's frame. Any way to say "the whole partition" gives the zero Frame.
func (e *env) frame(s windowSyntax, w window) ir.Frame {
	written := cmp.Or(s.frame, &rewrite.Frame{Unit: "range", From: "unbounded", To: "current"})
	f := ir.Frame{Unit: frameUnits[written.Unit], Exclude: exclusions[written.Exclude]}
	f.From.Kind, f.To.Kind = edgeKinds[written.From], edgeKinds[written.To]
	order, offsets := w.keys[w.per:], s.offsets
	for _, edge := range []*ir.Edge{&f.From, &f.To} {
		if edge.Kind == ir.Current && f.Unit != ir.InRows && len(order) == 0 {
			edge.Kind = ir.Unbounded
		}
		if edge.Kind != ir.Preceding && edge.Kind != ir.Following {
			continue
		}
		offset, at := e.expr(offsets[0]), e.start(offsets[0])
		switch offsets = offsets[1:]; {
		case ir.IsConst(offset, nil):
			panic(at.Errorf("the offset of a frame cannot be NULL"))
		case f.Unit != ir.InRange:
			edge.At = typed(ir.NewCast(offset, ir.BigInt)).at(at)
		case len(order) != 1:
			panic(at.Errorf("a RANGE frame with an offset needs exactly one key in ORDER BY"))
		default:
			operator := "+"
			if (edge.Kind == ir.Preceding) != order[0].Desc {
				operator = "-"
			}
			if order[0].X.Type() == ir.Time { // or else the edge would wrap round at midnight
				order[0].X = resolve(at, "+", &ir.Const{T: ir.Date, Value: value.Days(0)}, order[0].X)
			}
			pair := []ir.Expr{order[0].X, resolve(at, operator, order[0].X, offset)}
			edge.At = typed(ir.UnifyForCompare(pair, false)).at(at)[1]
		}
	}
	if f.From.Kind == ir.Unbounded && f.To.Kind == ir.Unbounded {
		f.Unit = ir.InRows
	}
	return f
}
