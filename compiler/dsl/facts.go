package dsl

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// facts are what the whole package does with its variables and functions.
type facts struct {
	info    *types.Info
	decls   map[types.Object]*ast.FuncDecl
	values  map[types.Object]ast.Expr // of the variables that := or var gives one alone
	uses    map[types.Object][]*ast.Ident
	written map[types.Object]bool // after their definition, and outside init
	parents map[ast.Node]ast.Node
	mutates map[types.Object]bool // methods that write through their receiver
}

func newFacts(files []*ast.File, info *types.Info) *facts {
	f := &facts{
		info: info, decls: map[types.Object]*ast.FuncDecl{}, values: map[types.Object]ast.Expr{},
		uses: map[types.Object][]*ast.Ident{}, written: map[types.Object]bool{},
		parents: map[ast.Node]ast.Node{}, mutates: map[types.Object]bool{},
	}
	for _, file := range files {
		ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				f.parents[node] = stack[len(stack)-1]
			}
			f.note(node)
			return true
		})
	}
	for _, decl := range f.decls {
		if decl.Name.Name != "init" && decl.Body != nil {
			f.noteWrites(decl.Body)
		}
	}
	for _, value := range f.values {
		if _, isTopLevel := f.parents[f.parents[f.parents[value]]].(*ast.File); isTopLevel {
			f.noteWrites(value)
		}
	}
	return f
}

// noteWrites takes a variable to be written if its address is taken, as in
// json.Unmarshal(text, &centres), unless it is of a kind that is there to be shared.
func (f *facts) noteWrites(code ast.Node) {
	f.eachWrite(code, func(target types.Object, _ ast.Node) { f.written[target] = true })
	for node := range ast.Preorder(code) {
		if address, ok := node.(*ast.UnaryExpr); ok && address.Op == token.AND {
			if v := f.root(address.X); v != nil && (isFunc(v.Type()) || find(v.Type(), cannotBeCopied, isShared) == nil) {
				f.written[v] = true
			}
		}
	}
}

func (f *facts) note(node ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		f.decls[f.info.Defs[node.Name]] = node
	case *ast.Ident:
		if object := f.info.Uses[node]; object != nil {
			f.uses[object] = append(f.uses[object], node)
		}
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			if id, ok := target.(*ast.Ident); ok && f.info.Defs[id] != nil && len(node.Lhs) == len(node.Rhs) {
				f.values[f.info.Defs[id]] = node.Rhs[i]
			}
		}
	case *ast.ValueSpec:
		for i, id := range node.Names {
			if node.Type == nil && len(node.Names) == len(node.Values) {
				f.values[f.info.Defs[id]] = node.Values[i]
			}
		}
	}
}

// eachWrite reports the variable behind each thing that the code changes.
func (f *facts) eachWrite(code ast.Node, report func(target types.Object, at ast.Node)) {
	for node := range ast.Preorder(code) {
		var targets []ast.Expr
		switch node := node.(type) {
		case *ast.AssignStmt:
			targets = node.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{node.X}
		case *ast.RangeStmt:
			if node.Tok == token.ASSIGN {
				targets = []ast.Expr{node.Key, node.Value}
			}
		case *ast.CallExpr:
			targets = f.changedBy(node)
		}
		for _, target := range targets {
			if root := f.root(target); root != nil {
				report(root, target)
			}
		}
	}
}

// These change their first argument.
var inPlace = map[string]bool{
	"clear": true, "copy": true, "delete": true,
	"slices.Sort": true, "slices.SortFunc": true, "slices.SortStableFunc": true, "slices.Reverse": true,
	"sort.Ints": true, "sort.Strings": true, "sort.Float64s": true, "sort.Slice": true, "sort.SliceStable": true,
	"maps.Copy": true, "maps.DeleteFunc": true,
}

// changedBy returns what a call is known to write to: through a function of the
// standard library, or one of the package's own that writes through a parameter.
func (f *facts) changedBy(call *ast.CallExpr) (targets []ast.Expr) {
	callee := typeutil.Callee(f.info, call)
	function, isFunction := callee.(*types.Func)
	_, isBuiltin := callee.(*types.Builtin)
	if isBuiltin && inPlace[callee.Name()] || isFunction && (inPlace[function.FullName()] || function.Pkg() != nil && function.Pkg().Path() == "sync/atomic" && function.Signature().Recv() == nil) {
		return call.Args[:min(1, len(call.Args))]
	}
	if !isFunction || f.decls[function.Origin()] == nil {
		return nil
	}
	signature := function.Origin().Signature()
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.writesThrough(function.Origin(), signature.Recv()) {
		targets = append(targets, selector.X)
	}
	for i, arg := range call.Args[:min(len(call.Args), signature.Params().Len())] {
		if f.writesThrough(function.Origin(), signature.Params().At(i)) {
			targets = append(targets, arg)
		}
	}
	return targets
}

// writesThrough reports whether a function changes what its parameter refers to.
func (f *facts) writesThrough(function *types.Func, param *types.Var) bool {
	if param == nil || f.decls[function].Body == nil {
		return false
	}
	switch param.Type().Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map:
	default:
		return false
	}
	if _, known := f.mutates[param]; !known {
		f.mutates[param] = false // for a recursive call
		f.eachWrite(f.decls[function].Body, func(target types.Object, at ast.Node) {
			_, isName := at.(*ast.Ident)
			_, isCall := f.parents[at].(*ast.CallExpr)
			_, isMethodCall := f.parents[at].(*ast.SelectorExpr)
			f.mutates[param] = f.mutates[param] || target == param && (!isName || isCall || isMethodCall)
		})
	}
	return f.mutates[param]
}

// root returns the variable that an expression such as a.b[i] starts from.
func (f *facts) root(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.info.Uses[e]
	case *ast.SelectorExpr:
		if f.info.Selections[e] == nil {
			return f.info.Uses[e.Sel]
		}
		return f.root(e.X)
	case *ast.IndexExpr:
		return f.root(e.X)
	case *ast.SliceExpr:
		return f.root(e.X)
	case *ast.StarExpr:
		return f.root(e.X)
	case *ast.UnaryExpr:
		return f.root(e.X)
	}
	return nil
}

// definition returns the value of a local function variable that only ever has one, or nil.
func (f *facts) definition(v types.Object) ast.Expr {
	if f.values[v] == nil || !isFunc(v.Type()) || f.written[v] || v.Parent() == v.Pkg().Scope() {
		return nil
	}
	return f.values[v]
}

// callsToEvaluate reports whether evaluating e calls a function or receives a value.
func (f *facts) callsToEvaluate(e ast.Expr) (calls bool) {
	ast.Inspect(e, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			calls = calls || !f.info.Types[node.Fun].IsType()
		case *ast.UnaryExpr:
			calls = calls || node.Op == token.ARROW
		}
		return !calls
	})
	return calls
}

// eachCallee visits the package's functions that code names, and those that they name
// in turn, each with the name in code that leads to it.
func (f *facts) eachCallee(code ast.Node, visit func(decl *ast.FuncDecl, through *ast.Ident)) {
	seen := map[*ast.FuncDecl]bool{}
	var walk func(ast.Node, *ast.Ident)
	walk = func(code ast.Node, through *ast.Ident) {
		for node := range ast.Preorder(code) {
			id, _ := node.(*ast.Ident)
			if function, ok := f.info.Uses[id].(*types.Func); ok {
				if decl := f.decls[function.Origin()]; decl != nil && !seen[decl] {
					seen[decl] = true
					visit(decl, cmp.Or(through, id))
					walk(decl, cmp.Or(through, id))
				}
			}
		}
	}
	walk(code, nil)
}

// context returns the nearest node around e that is not a pair of parentheses.
func (f *facts) context(e ast.Node) ast.Node {
	parent := f.parents[e]
	if _, ok := parent.(*ast.ParenExpr); ok {
		return f.context(parent)
	}
	return parent
}

// objectOf returns what an expression names, if it is only a name.
func (f *facts) objectOf(e ast.Expr) types.Object {
	id, _ := ast.Unparen(e).(*ast.Ident)
	return f.info.Uses[id]
}

func contains(outer ast.Node, pos token.Pos) bool { return outer.Pos() <= pos && pos < outer.End() }
