package dsl

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rddc/rddc/ir"
)

// A replacer returns the code that is to stand in place of a node, or nil to copy the
// node and look at its children.
type replacer func(ast.Node) ir.Code

// splice copies the source text of root, byte for byte, apart from the nodes that are
// replaced and the names of other packages. Statements are marked with their lines.
func (c *compiler) splice(root ast.Node, replace replacer) (code ir.Code) {
	file := c.position(root.Pos()).Filename
	c.copied[file] = true
	copied := c.position(root.Pos()).Offset
	copyTo := func(pos token.Pos) {
		end := c.position(pos).Offset
		code, copied = ir.Concat(code, strings.ReplaceAll(c.texts[file][copied:end], "\r\n", "\n")), end
	}
	ast.Inspect(root, func(node ast.Node) bool {
		if node == nil {
			return false
		}
		if node != root && c.startsLine(node) {
			copyTo(node.Pos())
			code = append(code, ir.Fragment{Line: c.origin(node)})
		}
		replacement := replace(node)
		if replacement == nil {
			replacement = c.imported(node)
		}
		if replacement != nil {
			copyTo(node.Pos())
			code, copied = append(code, replacement...), c.position(node.End()).Offset
		}
		return replacement == nil
	})
	copyTo(root.End())
	return code
}

// startsLine reports whether gofmt may put a node on a line of its own: it is a statement
// in a list, or the first test of a case.
func (c *compiler) startsLine(node ast.Node) bool {
	switch node.(type) {
	case *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt: // gofmt would move a comment before these
		return false
	}
	switch parent := c.parents[node].(type) {
	case *ast.BlockStmt, *ast.CommClause:
		return true
	case *ast.CaseClause:
		return !slices.ContainsFunc(parent.List, func(test ast.Expr) bool { return test == node && test != parent.List[0] })
	case *ast.LabeledStmt:
		return node == parent.Stmt
	}
	return false
}

// imported returns the code for a name from another package, however its file imports
// that, and nil for any other node.
func (c *compiler) imported(node ast.Node) ir.Code {
	id, _ := node.(*ast.Ident)
	if selector, ok := node.(*ast.SelectorExpr); ok {
		qualifier, _ := selector.X.(*ast.Ident)
		if _, isPackage := c.info.Uses[qualifier].(*types.PkgName); isPackage {
			id = selector.Sel
		}
	}
	object := c.info.Uses[id]
	if object == nil || object.Pkg() == nil || object.Pkg() == c.pkg || object.Pkg().Scope().Lookup(object.Name()) != object {
		return nil
	}
	c.result.Imports[object.Pkg().Path()] = object.Pkg().Name()
	return ir.Qualified(object.Pkg().Path(), object.Name())
}

func (c *compiler) origin(node ast.Node) *ir.Position {
	at := c.position(node.Pos())
	return &ir.Position{File: at.Filename, Line: at.Line, Column: at.Column}
}
