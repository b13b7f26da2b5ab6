package sql

import (
	"math"
	"strconv"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/rewrite"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// atom binds a literal, a parameter or an unqualified name.
func (e *env) atom(term *rewrite.Term) ir.Expr {
	constant, isConstant := term.Marker.(rewrite.Constant)
	switch {
	case isConstant && constant.Value == nil:
		return ir.Null(ir.Unknown)
	case isConstant:
		return &ir.Const{T: ir.Boolean, Value: constant.Value}
	case term.Marker != nil:
		panic(term.Unexpected())
	case term.Kind == lex.Number:
		return numberLiteral(term.Token)
	case term.Kind == lex.String:
		return &ir.Const{T: ir.Varchar, Value: term.Text, Literal: true}
	case term.Kind == lex.Param:
		return e.param(term.Token)
	}
	return e.name(term.Token)
}

// signedNumber returns the number that n is, if it is only one with minus signs.
// The signs belong to the literal, so -2147483648 is an INTEGER.
func (s *syntax) signedNumber(n ast.ExprNode) (lex.Token, bool) {
	start, negative := s.start(n).Start, false
	for range maxDepth {
		n = unwrap(n)
		if minus, ok := n.(*ast.UnaryOperationExpr); ok && minus.Op == opcode.Minus {
			n, negative = minus.V, !negative
			continue
		}
		term, ok := s.leaf(n)
		if !ok || term.Kind != lex.Number || term.Marker != nil {
			break
		}
		number := term.Token
		if number.Start = start; negative {
			number.Text = "-" + number.Text
		}
		return number, true
	}
	return lex.Token{}, false
}

func numberLiteral(number lex.Token) *ir.Const {
	if n, err := strconv.ParseInt(number.Text, 10, 64); err == nil {
		if math.MinInt32 <= n && n <= math.MaxInt32 {
			return &ir.Const{T: ir.Integer, Value: int32(n), Literal: true}
		}
		return &ir.Const{T: ir.BigInt, Value: n, Literal: true}
	}
	t := ir.Double
	if !strings.ContainsAny(number.Text, "eE") {
		whole, fraction, hasPoint := strings.Cut(strings.TrimPrefix(number.Text, "-"), ".")
		if digits := len(whole) + len(fraction); !hasPoint {
			t = value.DecimalOf(value.MaxDigits, 0)
		} else if digits <= value.MaxDigits {
			t = value.DecimalOf(digits, len(fraction))
		}
	}
	v, err := value.Parse(number.Text, t)
	if f, ok := v.(float64); err != nil || ok && math.IsInf(f, 0) {
		panic(number.Errorf("this number is too large for a %s", t))
	}
	return &ir.Const{T: t, Value: v}
}
