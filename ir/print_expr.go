package ir

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/rddc/rddc/runtime/value"
)

// FormatExpr returns e much as SQL would spell it.
func FormatExpr(e Expr) string { return new(printer).expr(e) }

// A printer writes plans and stages as text. Its output is one line for each
// operator whatever names and strings hold, so that it is safe in a Go comment.
type printer struct {
	strings.Builder
	names      map[*Column]string
	taken      map[string]int
	subqueries map[*Subquery]int
}

// The most items of an IN list or of VALUES that are printed.
const maxPrintedItems = 10

func (p *printer) line(depth int, format string, args ...any) {
	p.WriteString(strings.Repeat("  ", depth))
	_, _ = fmt.Fprintf(p, format, args...)
	p.WriteByte('\n')
}

// column returns c's name, numbered if another column has been printed under it.
func (p *printer) column(c *Column) string {
	if p.names == nil {
		p.names, p.taken = map[*Column]string{}, map[string]int{}
	}
	name, ok := p.names[c]
	if !ok {
		name = formatName(c.Name)
		if p.taken[c.Name]++; p.taken[c.Name] > 1 {
			name += "#" + strconv.Itoa(p.taken[c.Name])
		}
		p.names[c] = name
	}
	return name
}

func formatName(name string) string {
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || strings.ContainsFunc(name, odd) {
		return strconv.Quote(name)
	}
	return name
}

func list[T any](items []T, format func(T) string) string { return joined(items, ", ", format) }

func joined[T any](items []T, separator string, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return strings.Join(texts, separator)
}

func shortList[T any](items []T, format func(T) string) string {
	if len(items) <= maxPrintedItems {
		return list(items, format)
	}
	return fmt.Sprintf("%s, and %d more", list(items[:maxPrintedItems], format), len(items)-maxPrintedItems)
}

var compareSymbols = [...]string{Eq: "=", Ne: "<>", Lt: "<", Le: "<=", Gt: ">", Ge: ">=", Same: "IS NOT DISTINCT FROM"}

func (p *printer) expr(e Expr) string {
	switch e := withoutPlumbing(e).(type) {
	case *Column:
		return p.column(e)
	case *Const:
		return formatConst(e)
	case *Param:
		return "@" + formatName(e.Name)
	case *Call:
		switch {
		case LambdaOf(e) != nil:
			return e.Func.Name + "(" + list(e.Args, p.expr) + ", lambda " + p.expr(LambdaOf(e).Body) + ")"
		case !isOperator(e):
			return e.Func.Name + "(" + list(e.Args, p.expr) + ")"
		case len(e.Args) == 1:
			return e.Func.Name + p.operand(e.Args[0])
		}
		return joined(e.Args, " "+e.Func.Name+" ", p.operand)
	case *Cast:
		return p.operand(e.X) + "::" + e.T.String()
	case *Compare:
		return p.operand(e.Left) + " " + compareSymbols[e.Op] + " " + p.operand(e.Right)
	case *And:
		return joined(e.Terms, " AND ", p.term)
	case *Or:
		return joined(e.Terms, " OR ", p.term)
	case *Not:
		if test, ok := e.X.(*IsNull); ok {
			return p.operand(test.X) + " IS NOT NULL"
		}
		return "NOT " + p.operand(e.X)
	case *IsNull:
		return p.operand(e.X) + " IS NULL"
	case *In:
		return p.operand(e.X) + " IN (" + shortList(e.List, formatConst) + ")"
	case *Case:
		whens := joined(e.Whens, " ", func(w When) string { return "WHEN " + p.expr(w.If) + " THEN " + p.expr(w.Then) })
		return "CASE " + whens + " ELSE " + p.expr(e.Else) + " END"
	case *Coalesce:
		return "coalesce(" + list(e.Args, p.expr) + ")"
	case *Subquery:
		return p.subquery(e)
	}
	return fmt.Sprintf("%T", e)
}

func (p *printer) subquery(e *Subquery) string {
	if p.subqueries == nil {
		p.subqueries = map[*Subquery]int{}
	}
	if p.subqueries[e] == 0 {
		p.subqueries[e] = len(p.subqueries) + 1
	}
	return "$" + strconv.Itoa(p.subqueries[e])
}

func isOperator(call *Call) bool { return !unicode.IsLetter(rune(call.Func.Name[0])) }

// operand returns e in parentheses if it is itself an operation.
func (p *printer) operand(e Expr) string {
	switch e := withoutPlumbing(e).(type) {
	case *Call:
		if !isOperator(e) {
			return p.expr(e)
		}
	case *Column, *Const, *Param, *Cast, *Case, *Coalesce, *Subquery:
		return p.expr(e)
	}
	return "(" + p.expr(e) + ")"
}

func (p *printer) term(e Expr) string {
	switch e.(type) {
	case *And, *Or:
		return p.operand(e)
	}
	return p.expr(e)
}

func formatConst(c *Const) string {
	if c.Value == nil {
		return "NULL"
	}
	text := value.Format(c.Value, c.T)
	if c.T == Boolean || c.T.IsNumeric() {
		return text
	}
	escaped := strconv.Quote(text)
	text = "'" + strings.NewReplacer(`\"`, `"`, `\\`, `\`, "'", "''").Replace(escaped[1:len(escaped)-1]) + "'"
	if c.T == Varchar {
		return text
	}
	return strings.Join(strings.Fields(c.T.String()), " ") + " " + text
}
