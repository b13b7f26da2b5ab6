package dsl

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/rddc/rddc/ir"
)

// A link is a call that can be fused with those before and after it: a narrow
// transformation, an action that folds, or the function of a :dataset query.
//
// A twin keeps each where it was, so captures are copied when the user's code says.
// But all links of a run except the last only collect arguments for the last one's kernel.
type link struct {
	call      *ast.CallExpr
	operator  string
	query     *ir.Query
	inputs    []ast.Expr // its datasets
	upstream  []*link    // for each input, the link that is fused into this one, or nil
	functions []lifted
	fused     bool // into a later link
	counts    bool // its input is a Range that it alone reads
}

var (
	narrowOperators = []string{"Map", "Filter", "FlatMap", "MapValues"}
	foldKinds       = map[string]ir.FoldKind{"Count": ir.Counting, "Reduce": ir.Reducing, "Aggregate": ir.Aggregating}
)

func (l *link) isNarrow() bool { return slices.Contains(narrowOperators, l.operator) }

// head returns the first link of the run of narrow ones that ends in l, or the query
// that the run follows.
func (l *link) head() *link {
	if l.query != nil || l.upstream[0] == nil {
		return l
	}
	return l.upstream[0].head()
}

// perTask reports whether the run that ends in l has a capture bound to its tasks.
func (l *link) perTask() bool {
	return l != nil && l.query == nil && (slices.ContainsFunc(l.functions, lifted.perTask) || l.upstream[0].perTask())
}

// link returns the link that a call is, or nil.
func (d *driver) link(call *ast.CallExpr) *link {
	if l, ok := d.links[call]; ok {
		return l
	}
	l := d.newLink(call)
	if d.links[call] = l; l == nil {
		return nil
	}
	for _, input := range l.inputs {
		up := d.source(input)
		if up != nil && d.obstacle(up, l) != "" {
			up = nil
		}
		if l.upstream = append(l.upstream, up); up != nil {
			up.fused = true
		}
	}
	if l.operator == "Count" && l.upstream[0] == nil {
		d.links[call] = nil // there is no loop to fuse it into
	}
	return d.links[call]
}

func (d *driver) newLink(call *ast.CallExpr) *link {
	l := &link{call: call, operator: d.operator(call)}
	callee := d.callee(call)
	if callee == nil || callee.Signature().Params().Len() != len(call.Args) { // perhaps f(g()), with several results
		return nil
	}
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	switch _, folds := foldKinds[l.operator]; {
	case callee.Pkg() == d.pkg && callee.Signature().Recv() == nil && d.queries[callee.Name()] != nil:
		l.query = d.queries[callee.Name()]
		l.inputs = call.Args[1 : 1+len(l.query.Inputs)]
		return l
	case !folds && !l.isNarrow():
		return nil
	case callee.Signature().Recv() == nil:
		l.inputs = call.Args[:1]
	default:
		l.inputs = []ast.Expr{selector.X}
	}
	if !isNamed(d.info.TypeOf(l.inputs[0]), rddPath, "Dataset") {
		return nil
	}
	for _, arg := range l.functionArgs() {
		if !d.runsOnRows(arg) {
			return nil
		}
		l.functions = append(l.functions, d.inlined(arg))
	}
	return l
}

func (l *link) functionArgs() []ast.Expr {
	switch args := l.call.Args; l.operator {
	case "Count":
		return nil
	case "Aggregate":
		return args[2:]
	default:
		return args[len(args)-1:]
	}
}

// source returns the link that alone gives the dataset e, and gives it to e alone.
func (d *driver) source(e ast.Expr) *link {
	if call := d.soleCall(e); call != nil {
		return d.link(call)
	}
	return nil
}

// soleCall returns the call that alone gives the value of e, and gives it to e alone, or nil.
func (d *driver) soleCall(e ast.Expr) *ast.CallExpr {
	if v := d.objectOf(e); v != nil && d.isLocal(v) && d.values[v] != nil && len(d.uses[v]) == 1 {
		e = d.values[v]
	}
	call, _ := ast.Unparen(e).(*ast.CallExpr)
	return call
}

// fuseRanges has each loop that starts from a Range count by itself, once all links are known.
func (d *driver) fuseRanges() {
	for _, l := range d.links {
		if l == nil || l.fused || l.head().query != nil {
			continue
		}
		if call := d.soleCall(l.head().inputs[0]); call != nil && d.operator(call) == "Range" && contains(d.node, call.Pos()) {
			l.head().counts, d.spans[ast.Unparen(call.Fun)] = true, true
		}
	}
}

// obstacle says why one link cannot be fused into the next, if it cannot.
func (d *driver) obstacle(up, down *link) string {
	afterQuery := up.head().query != nil
	switch {
	case !afterQuery && down.query == nil:
		return ""
	case afterQuery && !down.isNarrow():
		return "a query's stages end in a dataset"
	case len(d.typeParams) > 0:
		return "a query is not fused inside a generic function"
	case up.perTask() || slices.ContainsFunc(down.functions, lifted.perTask):
		return "a function that uses a counter or a function parameter is not fused with a query"
	}
	return ""
}

// whyUnfused says what becomes of the dataset that a run's last link gives.
func (d *driver) whyUnfused(l *link) string {
	var use ast.Node = l.call
	for v, value := range d.values {
		if ast.Unparen(value) != l.call {
			continue
		}
		if d.written[v] {
			return v.Name() + " is assigned again"
		} else if len(d.uses[v]) != 1 {
			return fmt.Sprintf("%s is used %d times", v.Name(), len(d.uses[v]))
		}
		use = d.uses[v][0]
	}
	context := d.context(use)
	if _, isMethod := context.(*ast.SelectorExpr); isMethod {
		context = d.context(context)
	}
	call, _ := context.(*ast.CallExpr)
	if call == nil || d.callee(call) == nil {
		return "the dataset is stored or returned at " + d.origin(use).String()
	}
	if next := d.links[call]; next != nil && d.obstacle(l, next) != "" {
		return d.obstacle(l, next)
	}
	return fmt.Sprintf("%s at %s takes the rows", d.callee(call).Name(), d.origin(call))
}

// call returns the twin's code for a link.
func (d *driver) call(l *link) ir.Code {
	var args ir.Code
	switch {
	case l.query != nil && !l.fused && !slices.ContainsFunc(l.upstream, func(up *link) bool { return up != nil }):
		return nil // the query's own function will do
	case l.query != nil:
		for _, arg := range l.call.Args {
			args = ir.Concat(args, d.copy(arg), ",")
		}
	case l.operator == "Aggregate":
		zero := ir.Concat(ir.Qualified(rddPath, "Capture"), "[", d.typeCode(d.resultOf(l), l.call), "](", d.copy(l.call.Args[1]), ")")
		args = ir.Concat(d.copy(l.inputs[0]), ",", zero)
	default:
		args = d.copy(l.inputs[0])
	}
	for _, function := range l.functions {
		args = ir.Concat(args, d.arguments(function))
	}
	if args = ir.Concat(ir.Qualified(fusedPath, "Then"), "(", args, ")"); l.fused {
		return args
	}
	return d.invoke(d.kernel(l), "stage", l.call, args)
}

// resultOf returns the type of a link's rows, or of what it folds them into.
func (d *driver) resultOf(l *link) types.Type {
	t := d.info.TypeOf(l.call)
	if results, ok := t.(*types.Tuple); ok {
		return results.At(0).Type()
	}
	return elementOf(t)
}
