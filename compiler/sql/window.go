package sql

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
)

// windowing is what a block knows of its windows.
type windowing struct {
	named   map[string]windowSyntax // by lower-case name
	qualify ast.ExprNode

	calls   []windowCall
	index   exprIndex
	results ir.ColumnSet
	within  bool // a call is being bound
}

// A windowCall is bound, but has no place in the plan yet.
type windowCall struct {
	ir.WindowCall
	window
	at lex.Token
}

// A window is bound keys, of which the first per divide the rows into partitions.
type window struct {
	keys []ir.Ordering
	per  int
}

func (w window) equal(v window) bool {
	return w.per == v.per && slices.EqualFunc(w.keys, v.keys, func(a, b ir.Ordering) bool {
		return a.Desc == b.Desc && a.NullsFirst == b.NullsFirst && ir.Equal(a.X, b.X)
	})
}

// windowSyntax is a window's definition, with all that it takes from another.
type windowSyntax struct {
	partition, order, offsets []ast.ExprNode
	directions                []rewrite.Direction
	frame                     *rewrite.Frame
}

// declareWindows reads the WINDOW and QUALIFY clauses. A window is bound where it is used.
func (e *env) declareWindows(specs []ast.WindowSpec) {
	w := &e.block.windowing
	w.named, w.index = map[string]windowSyntax{}, exprIndex{}
	for _, spec := range specs {
		var operands []ast.ExprNode
		if spec.PartitionBy != nil {
			for _, by := range spec.PartitionBy.Items {
				operands = append(operands, by.Expr)
			}
		}
		name := e.term(spec.Name)
		definition, isWindow := name.Marker.(rewrite.Window)
		switch _, repeated := w.named[name.Key()]; {
		case !isWindow:
			w.qualify = operands[0]
		case repeated:
			panic(name.Errorf("window %q is defined twice", name.Text))
		default:
			w.named[name.Key()] = w.syntaxOf(definition, operands, len(operands) == 0 && definition.Frame == nil)
		}
	}
}

func (w *windowing) syntaxOf(own rewrite.Window, operands []ast.ExprNode, whole bool) windowSyntax {
	keys := own.Partition + len(own.Order)
	s := windowSyntax{operands[:own.Partition], operands[own.Partition:keys], operands[keys:], own.Order, own.Frame}
	if own.Base.Text == "" {
		return s
	}
	base, ok := w.named[own.Base.Key()]
	switch {
	case !ok:
		var names []string
		for name := range w.named {
			names = append(names, name)
		}
		slices.Sort(names)
		panic(own.Base.Errorf("there is no window %q", own.Base.Text).WithHint(diag.DidYouMean(own.Base.Text, names)))
	case whole:
		return base
	case base.frame != nil:
		panic(own.Base.Errorf("window %q has a frame, so nothing can build on it", own.Base.Text).WithHint("write OVER " + own.Base.Text))
	case len(s.partition) > 0 && len(base.partition) > 0, len(s.order) > 0 && len(base.order) > 0:
		panic(own.Base.Errorf("the PARTITION BY or ORDER BY of window %q cannot be replaced", own.Base.Text))
	}
	s.partition, s.order = slices.Concat(base.partition, s.partition), slices.Concat(base.order, s.order)
	s.directions = slices.Concat(base.directions, s.directions)
	return s
}

// over binds a call over a window, and adds what it needs to e's block.
func (e *env) over(over rewrite.Over, operands []ast.ExprNode, at lex.Token) ir.Expr {
	if e.clause != inSelect && e.clause != inOrderBy || e.block.windowing.named == nil {
		panic(misplacedWindow(at, e.clause))
	}
	w := &e.block.windowing
	if w.within {
		panic(misplacedWindow(at, "another window function"))
	}
	w.within = true
	defer func() { w.within = false }()

	s := w.syntaxOf(over.Window, operands[1:], over.Whole)
	win := window{per: len(s.partition)}
	for i, n := range slices.Concat(s.partition, s.order) {
		key := ir.Ordering{X: e.expr(n)}
		if i >= win.per {
			key.Desc, key.NullsFirst = s.directions[i-win.per].Desc, s.directions[i-win.per].NullsFirst
		}
		win.keys = append(win.keys, key)
	}
	frame := e.frame(s, win)
	add := func(name string, call ir.WindowCall, t ir.Type) *ir.Column {
		if call.Kind >= ir.FirstValue {
			call.Frame = frame
		}
		return e.addWindowCall(windowCall{call, win, at}, name, t)
	}

	call, ok := e.marker(operands[0]).(rewrite.Call)
	if !ok {
		panic(at.Errorf("only an aggregate or a window function can take OVER"))
	}
	nodes := operands[0].(*ast.FuncCallExpr).Args
	switch plain := !call.Distinct && !call.Filter && call.Order == nil; {
	case call.Star && call.Name != "count":
		panic(at.Errorf("%s cannot take *", call.Name))
	case ir.IsWindowFunction(call.Name) && plain:
		bound, t, err := ir.ResolveWindow(call.Name, e.exprs(nodes), over.IgnoreNulls)
		return add(call.Name, typed(bound, err).at(at), t)
	case ir.IsWindowFunction(call.Name) && !ir.IsAggregate(call.Name):
		panic(at.Unsupported(call.Name + " with DISTINCT, ORDER BY or FILTER"))
	case !ir.IsAggregate(call.Name):
		names := slices.DeleteFunc(ir.FunctionNames(), func(name string) bool { return !ir.IsAggregate(name) })
		panic(at.Errorf("there is no aggregate or window function %q", call.Name).WithHint(diag.DidYouMean(call.Name, append(names, ir.WindowFunctionNames()...))))
	case over.IgnoreNulls:
		panic(at.Errorf("%s cannot take IGNORE NULLS", call.Name).WithHint("use FILTER (WHERE ...)"))
	case call.Distinct && frame.Exclude != ir.ExcludeNone:
		panic(at.Unsupported("DISTINCT over a frame with EXCLUDE"))
	}
	return e.windowAggregate(call, nodes, at, add)
}

// windowAggregate binds an aggregate over a frame. A function that reads gathered values becomes
// part of the call, or it would go through all of a frame for each row.
func (e *env) windowAggregate(call rewrite.Call, nodes []ast.ExprNode, at lex.Token, add func(string, ir.WindowCall, ir.Type) *ir.Column) ir.Expr {
	var filter ir.Expr = ir.True
	if call.Filter {
		filter, nodes = e.condition(nodes[len(nodes)-1]), nodes[:len(nodes)-1]
	}
	args, order := splitOrder(call, e.exprs(nodes), at)
	pending := map[ir.Expr]ir.WindowCall{}
	var place func(ir.Expr) ir.Expr
	place = func(x ir.Expr) ir.Expr {
		if c, ok := pending[x]; ok {
			return add(c.Func.Name, c, x.Type())
		}
		if read, ok := x.(*ir.Call); ok && len(read.Args) > 0 && ir.Uses(read.Args[1:]...).Empty() {
			if c, ok := pending[read.Args[0]]; ok && c.Func.Gathers && read.Args[0].Type() == ir.Varchar {
				c.Read = ir.Substitute(read, map[*ir.Column]ir.Expr{read.Args[0].(*ir.Column): ir.Null(ir.Varchar)})
				return add(call.Name, c, read.T)
			}
		}
		return ir.MapOperands(x, place)
	}
	return place(typed(ir.ResolveAggregate(call.Name, args, order, func(f *ir.AggFunc, arg, with ir.Expr, t ir.Type) *ir.Column {
		result := e.columns.New(f.Name, t)
		pending[result] = ir.WindowCall{Kind: ir.Aggregated, Agg: ir.Agg{Func: f, Arg: arg, With: with, Filter: filter, Distinct: call.Distinct}}
		return result
	})).at(at))
}

func misplacedWindow(at lex.Token, in clause) *lex.Error {
	err := at.Errorf("a window function is not allowed in %s", in)
	if err.Hint = "compute it in a subquery"; in == inWhere || in == inHaving {
		err.Hint = "use QUALIFY"
	}
	return err
}

func (e *env) addWindowCall(c windowCall, name string, t ir.Type) *ir.Column {
	w := &e.block.windowing
	for _, i := range w.index.candidates(c.Arg, c.With, c.N) {
		known := w.calls[i]
		if known.Kind == c.Kind && known.Column.T == t && known.SameAs(c.Agg) && known.equal(c.window) &&
			ir.Equal(known.N, c.N) && ir.Equal(known.Default, c.Default) && ir.Equal(known.Read, c.Read) && known.Frame.Equal(c.Frame) {
			return known.Column
		}
	}
	c.Column = e.columns.New(name, t)
	w.index.add(len(w.calls), c.Arg, c.With, c.N)
	w.calls, w.results = append(w.calls, c), w.results.Union(ir.SetOf(c.Column))
	return c.Column
}
