package ir

import "fmt"

// A Sieve is a filter inside a scan: *NotNullSieve, *RangeSieve, *TextSieve,
// *KeySieve or *ExprSieve. All but the last also drop rows where Column is NULL.
type Sieve interface{ sieve() }

// A NotNullSieve drops the NULLs of a column, and is free where there are none.
type NotNullSieve struct{ Column *Column }

// A RangeSieve compares encoded integers with bounds that hold for all rows.
type RangeSieve struct {
	Column *Column
	Bounds []*Compare // Column on the left; never Ne or Same
}

// A TextSieve tests one string column, once for each entry of a dictionary.
type TextSieve struct {
	Column    *Column
	Predicate Expr
}

// A KeySieve drops rows that will find no partner in a join further on. It may
// let such rows through.
type KeySieve struct {
	Column *Column
	Table  *Exchange
	Key    int // the one of the join table's keys that Column must equal
}

// An ExprSieve evaluates any predicate in a loop of its own.
type ExprSieve struct{ Predicate Expr }

func (*NotNullSieve) sieve() {}
func (*RangeSieve) sieve()   {}
func (*TextSieve) sieve()    {}
func (*KeySieve) sieve()     {}
func (*ExprSieve) sieve()    {}

func (p *printer) sieve(sieve Sieve) string {
	switch s := sieve.(type) {
	case *NotNullSieve:
		return "not null " + p.column(s.Column)
	case *RangeSieve:
		return "range " + joined(s.Bounds, " AND ", func(c *Compare) string { return p.expr(c) })
	case *TextSieve:
		return "text " + p.expr(s.Predicate)
	case *KeySieve:
		key := s.Table.Layout.(*JoinTable).Keys[s.Key].Column
		return fmt.Sprintf("key %s in %s.%s", p.column(s.Column), s.Table.Name(), p.column(key))
	case *ExprSieve:
		return "test " + p.expr(s.Predicate)
	}
	return fmt.Sprintf("%T", sieve)
}
