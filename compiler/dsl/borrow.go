package dsl

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// This file proves that a kernel changes nothing that its rows refer to, so that it can
// read a cache in place; see rdd.Borrow. What it cannot prove only costs the copies.
//
// The proof does not follow rows. It asks of all the code that the kernel can reach that it
// writes only to its own variables, and to slices and maps that it has just made.

// borrows reports whether the run that ends in l would gain by rdd.Borrow, and keeps its promise.
func (d *driver) borrows(l *link) bool {
	rows := elementOf(d.info.TypeOf(l.head().inputs[0]))
	if !holdsReferences(rows) || holdsFuncs(rows) || !l.isNarrow() && holdsReferences(d.resultOf(l)) {
		return false
	}
	p := &proof{facts: d.facts, seen: map[ast.Node]bool{}, made: map[types.Object]bool{}, spoilt: map[types.Object]bool{}}
	for ; l != nil; l = l.upstream[0] {
		for _, function := range l.functionArgs() {
			if d.callsToEvaluate(function) || !p.onlyReads(function) {
				return false
			}
		}
	}
	if slices.ContainsFunc(p.filled, func(v types.Object) bool { return !p.made[v] || p.spoilt[v] }) {
		return false
	}
	for code := range p.seen { // the job is stale once any of it has changed
		d.copied[d.position(code.Pos()).Filename] = true
	}
	return true
}

// holdsReferences reports whether a value of the type may lead to memory that can be changed.
func holdsReferences(t types.Type) bool {
	return find(t, func(t types.Type) bool {
		switch t := t.(type) {
		case *types.Slice, *types.Map, *types.Pointer, *types.Chan, *types.Interface, *types.Signature, *types.TypeParam:
			return true
		case *types.Basic:
			return t.Kind() == types.UnsafePointer
		}
		return false
	}, neverChanges) != nil
}

// neverChanges leaves out a pointer to a time, through which the time can be set.
func neverChanges(t types.Type) bool {
	return isShared(t) || isShared(pointee(t)) && !isNamed(pointee(t), "time", "Time")
}

// holdsFuncs reports whether a value of the type may lead to code.
func holdsFuncs(t types.Type) bool {
	return find(t, func(t types.Type) bool { return isFunc(t) || types.IsInterface(t) }, isShared) != nil
}

type proof struct {
	*facts
	seen map[ast.Node]bool

	filled []types.Object        // variables whose elements are written to
	made   map[types.Object]bool // variables that are declared with memory of their own
	spoilt map[types.Object]bool // and those that are given any other
}

func (p *proof) onlyReads(code ast.Node) bool {
	if p.seen[code] {
		return true
	}
	p.seen[code] = true
	for node := range ast.Preorder(code) {
		if !p.allows(node, code) {
			return false
		}
	}
	return true
}

func (p *proof) allows(node, within ast.Node) bool {
	switch node := node.(type) {
	case *ast.GoStmt, *ast.SendStmt:
		return false
	case *ast.AssignStmt:
		return p.assigns(node.Lhs, node.Rhs)
	case *ast.IncDecStmt:
		return p.mayWrite(node.X)
	case *ast.RangeStmt:
		return p.assigns([]ast.Expr{node.Key, node.Value}, nil)
	case *ast.ValueSpec:
		for i, name := range node.Names {
			p.made[p.info.Defs[name]] = node.Values == nil || len(node.Values) == len(node.Names) && p.isOwn(node.Values[i])
		}
	case *ast.CallExpr:
		if builtin, ok := p.objectOf(node.Fun).(*types.Builtin); ok && (builtin.Name() == "append" || inPlace[builtin.Name()]) {
			return p.mayFill(node.Args[0])
		}
	case *ast.Ident:
		return p.mayName(node, within)
	}
	return true
}

func (p *proof) assigns(targets, values []ast.Expr) bool {
	for i, target := range targets {
		if id, ok := ast.Unparen(target).(*ast.Ident); ok && p.info.ObjectOf(id) != nil {
			own := len(values) == len(targets) && p.isOwn(values[i])
			if v := p.info.ObjectOf(id); p.info.Defs[id] != nil {
				p.made[v] = own
			} else if !own {
				p.spoilt[v] = true
			}
		}
		if target != nil && !p.mayWrite(target) {
			return false
		}
	}
	return true
}

// isOwn reports whether e gives a slice or a map that is no row's, if the proof holds.
func (p *proof) isOwn(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		builtin, ok := p.objectOf(e.Fun).(*types.Builtin)
		return ok && (builtin.Name() == "make" || builtin.Name() == "append")
	}
	return p.info.Types[e].IsNil()
}

func (p *proof) mayWrite(target ast.Expr) bool {
	switch e := ast.Unparen(target).(type) {
	case *ast.Ident:
		v := p.info.ObjectOf(e)
		return v == nil || v.Parent() != v.Pkg().Scope()
	case *ast.SelectorExpr:
		return p.info.Selections[e] != nil && !p.info.Selections[e].Indirect() && p.mayWrite(e.X)
	case *ast.IndexExpr:
		if isArray(p.info.TypeOf(e.X)) {
			return p.mayWrite(e.X)
		}
		return p.mayFill(e.X)
	}
	return false
}

// mayFill is mayWrite for the elements of a slice or a map.
func (p *proof) mayFill(e ast.Expr) bool {
	if v := p.objectOf(e); v != nil {
		p.filled = append(p.filled, v)
		return true
	}
	return p.isOwn(e)
}

// mayName follows each name by which code could be reached.
func (p *proof) mayName(id *ast.Ident, within ast.Node) bool {
	switch object := p.info.Uses[id].(type) {
	case *types.PkgName:
		return object.Imported().Path() != "unsafe"
	case *types.Var:
		if !holdsFuncs(object.Type()) || !object.IsField() && contains(within, object.Pos()) {
			return true
		}
		literal, ok := ast.Unparen(p.definition(object)).(*ast.FuncLit)
		return ok && p.onlyReads(literal)
	case *types.Func:
		if decl := p.decls[object.Origin()]; decl != nil {
			return decl.Body != nil && p.onlyReads(decl)
		}
		return isHarmless(object)
	}
	return true
}

// readers are functions that take references, but neither write through them nor keep them.
var readers = strings.Fields(`
	slices.All slices.Values slices.Backward slices.Chunk slices.Clone slices.Concat slices.Collect slices.Sorted
	slices.Contains slices.ContainsFunc slices.Index slices.IndexFunc slices.Equal slices.Compare slices.Min slices.Max
	slices.MinFunc slices.MaxFunc slices.BinarySearch slices.BinarySearchFunc maps.All maps.Keys maps.Values maps.Clone maps.Equal
	cmp.Compare cmp.Less cmp.Or strings.Join bytes.Equal bytes.Compare bytes.Contains rdd.KV rdd.Some rdd.Or`)

// isHarmless reports whether another package's function can do nothing to a row.
func isHarmless(f *types.Func) bool {
	if f.Pkg() != nil && slices.Contains(readers, strings.TrimPrefix(f.Pkg().Path(), runtimePath)+"."+f.Name()) {
		return true
	}
	signature := f.Signature()
	if signature.Recv() != nil && (holdsReferences(signature.Recv().Type()) || types.IsInterface(signature.Recv().Type())) {
		return false
	}
	for param := range signature.Params().Variables() {
		if holdsReferences(param.Type()) {
			return false
		}
	}
	for result := range signature.Results().Variables() {
		if holdsFuncs(result.Type()) && f.Pkg().Path() != "strings" { // whose iterators give only strings
			return false
		}
	}
	return true
}
