package sql

import (
	"regexp"
	"strconv"

	"github.com/pingcap/tidb/pkg/parser"
	"github.com/pingcap/tidb/pkg/parser/ast"
	_ "github.com/pingcap/tidb/pkg/parser/test_driver" // the parser insists on a driver, though it meets no literal

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
)

// A syntax is the parser's tree for one query, with the way back to its source.
// The rewrite pass lets so few keywords through that the tree's fields for
// MySQL's extras (locks, hints, INTO, LIMIT, OVER) are never set.
type syntax struct {
	root  ast.Node
	first lex.Token
	text  *rewrite.Text
	file  string // the text of the whole file
}

func parse(file string, tokens *lex.Cursor) *syntax {
	s := &syntax{first: tokens.Peek(0), text: rewrite.Query(tokens), file: file}
	root, err := parser.New().ParseOneStmt(s.text.SQL, "", "")
	if err != nil {
		panic(s.syntaxError(err))
	}
	s.root = root
	return s
}

// The parser says where it stopped only by quoting the rest of its input, and
// giving the length of that if it had to cut it short.
var nearPattern = regexp.MustCompile(`near "([^"]*)"(?:.*\(total length (\d+)\))?`)

func (s *syntax) syntaxError(err error) *lex.Error {
	match := nearPattern.FindStringSubmatch(err.Error())
	if match == nil {
		return s.first.Errorf("syntax error in this query")
	}
	rest := len(match[1])
	if total, err := strconv.Atoi(match[2]); err == nil {
		rest = total
	}
	return s.text.Source(len(s.text.SQL) - rest).Unexpected()
}

// term returns what a name in the tree stands for.
func (s *syntax) term(name ast.CIStr) *rewrite.Term {
	term, ok := s.text.Term(name.O)
	if !ok {
		// A keyword that MySQL does not reserve stood where a name may.
		panic(s.first.Errorf("syntax error: this query has a misplaced %s", name.O))
	}
	return term
}

// start returns the first token of an expression.
func (s *syntax) start(n ast.ExprNode) lex.Token { return s.text.Source(n.OriginTextPosition()) }

// leaf returns the term that n consists of, if it is only that.
func (s *syntax) leaf(n ast.ExprNode) (*rewrite.Term, bool) {
	if column, ok := n.(*ast.ColumnNameExpr); ok && column.Name.Table.O == "" {
		return s.term(column.Name.Name), true
	}
	return nil, false
}

// marker returns the marker of a leaf or a call, or else nil.
func (s *syntax) marker(n ast.ExprNode) rewrite.Marker {
	if call, ok := n.(*ast.FuncCallExpr); ok {
		return s.term(call.FnName).Marker
	}
	if term, ok := s.leaf(n); ok {
		return term.Marker
	}
	return nil
}

// bareName returns the name that n consists of, if it is only that.
func (s *syntax) bareName(n ast.ExprNode) (lex.Token, bool) {
	if term, ok := s.leaf(unwrap(n)); ok && term.Marker == nil && term.IsName() {
		return term.Token, true
	}
	return lex.Token{}, false
}

// unwrap returns n without the parentheses around it.
func unwrap(n ast.ExprNode) ast.ExprNode {
	for {
		parens, ok := n.(*ast.ParenthesesExpr)
		if !ok {
			return n
		}
		n = parens.Expr
	}
}
