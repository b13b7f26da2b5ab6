package closures

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// literals declares those of a declaration that may be sent. To declare one makes it and
// its variables escape, so those that a loop over rows may make are left as they are.
func (f *File) literals(d ast.Decl) {
	if function, ok := d.(*ast.FuncDecl); ok && (f.takesTask(function.Recv) || f.takesTask(function.Type.Params) || isLoop(function)) {
		return
	}
	of := ".Of("
	if isGeneric(d) {
		of = ".OfGeneric("
	}
	ast.PreorderStack(d, nil, func(n ast.Node, stack []ast.Node) bool {
		literal, ok := n.(*ast.FuncLit)
		if !ok {
			return true
		}
		if isIterator(literal) {
			return false
		}
		names := captures(literal, stack)
		if (len(names) > 0 || isGeneric(d)) && !f.staysHere(literal, stack) {
			var uses, addresses string
			for _, name := range names {
				uses, addresses = uses+" _ = "+name+";", addresses+", &"+name
			}
			f.insert(literal.Pos(), registry+of)
			f.insert(literal.Body.Lbrace+1, uses)
			f.insert(literal.End(), addresses+")")
		}
		return !f.takesTask(literal.Type.Params)
	})
}

// takesTask reports whether a function runs within a task, where no RDD is made.
func (f *File) takesTask(parameters *ast.FieldList) bool {
	return parameters != nil && slices.ContainsFunc(parameters.List, func(parameter *ast.Field) bool {
		t := f.source(parameter.Type)
		if t == "*Task" {
			t = "*" + f.syntax.Name.Name + ".Task"
		}
		return t == "*rdd.Task" || t == "*dag.Task" || t == "*exec.Task"
	})
}

// isLoop reports whether a method is one that rdd.Loop calls in a task. The user's function
// could not be inlined into its literal if that were declared.
func isLoop(method *ast.FuncDecl) bool {
	if method.Recv == nil || method.Name.Name != "Loop" || method.Body == nil || len(method.Body.List) != 1 {
		return false
	}
	_, returns := method.Body.List[0].(*ast.ReturnStmt)
	return returns
}

func isIterator(literal *ast.FuncLit) bool {
	parameters := literal.Type.Params.List
	return len(parameters) == 1 && len(parameters[0].Names) == 1 && parameters[0].Names[0].Name == "yield"
}

// staysHere reports whether a literal is only called, or only given to the standard library.
func (f *File) staysHere(literal *ast.FuncLit, stack []ast.Node) bool {
	switch parent := stack[len(stack)-1].(type) {
	case *ast.CallExpr:
		return parent.Fun == ast.Expr(literal) || f.isStandard(parent.Fun)
	case *ast.AssignStmt:
		if name, ok := parent.Lhs[slices.Index(parent.Rhs, ast.Expr(literal))].(*ast.Ident); ok && parent.Tok == token.DEFINE {
			return isOnlyCalled(name, stack)
		}
	}
	return false
}

// isStandard knows the packages that take functions and do not keep them.
func (f *File) isStandard(callee ast.Expr) bool {
	selector, ok := callee.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	from, ok := selector.X.(*ast.Ident)
	return ok && declarationOf(from) == token.NoPos && slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool {
		imported, _ := strconv.Unquote(spec.Path.Value)
		return spec.Name == nil && path.Base(imported) == from.Name && slices.Contains(strings.Fields("bytes maps slices sort strings"), imported)
	})
}

// isOnlyCalled reports whether each use of a new variable is a call by its own function.
func isOnlyCalled(name *ast.Ident, stack []ast.Node) bool {
	function, only := innermostFunction(stack), declarationOf(name) == name.Pos()
	ast.PreorderStack(function, nil, func(n ast.Node, inner []ast.Node) bool {
		if use, ok := n.(*ast.Ident); ok && use != name && declarationOf(use) == name.Pos() {
			only = only && isCalled(use, inner) && innermostFunction(inner) == function
		}
		return only
	})
	return only
}

func isFunction(n ast.Node) bool {
	switch n.(type) {
	case *ast.FuncLit, *ast.FuncDecl:
		return true
	}
	return false
}

func innermostFunction(stack []ast.Node) ast.Node {
	for _, n := range slices.Backward(stack) {
		if isFunction(n) {
			return n
		}
	}
	return nil
}

// captures returns the variables of enclosing functions that a literal uses. A field's name
// in a composite literal may be taken for one. That is harmless, since the rewritten literal
// then does use it.
func captures(literal *ast.FuncLit, stack []ast.Node) (names []string) {
	outermost := slices.IndexFunc(stack, isFunction)
	ast.Inspect(literal.Body, func(n ast.Node) bool {
		if use, ok := n.(*ast.Ident); ok && outermost >= 0 && !slices.Contains(names, use.Name) {
			if at := declarationOf(use); stack[outermost].Pos() <= at && at < literal.Pos() {
				names = append(names, use.Name)
			}
		}
		return outermost >= 0
	})
	return names
}

// declarationOf returns where the variable that a name stands for is declared, if in this file.
func declarationOf(name *ast.Ident) token.Pos {
	if object := name.Obj; object != nil && object.Kind == ast.Var && name.Name != "_" { //nolint:staticcheck // go/types would need every import built
		return object.Pos()
	}
	return token.NoPos
}
