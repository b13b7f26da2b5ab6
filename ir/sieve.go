package ir

// A Sieve is a filter inside a scan: *NullSieve, *RangeSieve, *TextSieve, *CompareSieve,
// *KeySieve or *ExprSieve. The scan may change their order, but one that can fail sees
// only the rows that all before it have passed.
type Sieve interface {
	// DropsNulls returns columns that are never NULL in a row that the sieve passes.
	DropsNulls() ColumnSet
}

// A NullSieve keeps the rows in which a column is NULL, or those in which it is not.
type NullSieve struct {
	Column *Column
	Null   bool
}

// A RangeSieve tests a column of integers or floats against ranges that are the same
// for all rows.
type RangeSieve struct {
	Column *Column
	Terms  []Expr // RangeColumn gives Column for each
}

// A TextSieve tests one string column, once for each entry of a dictionary.
type TextSieve struct {
	Column    *Column
	Predicate Expr
}

// A CompareSieve compares two columns of integers.
type CompareSieve struct {
	Op          CompareOp // never Same
	Left, Right *Column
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

// DropsNulls implements Sieve.
func (s *NullSieve) DropsNulls() ColumnSet {
	if s.Null {
		return ColumnSet{}
	}
	return SetOf(s.Column)
}

// DropsNulls implements Sieve.
func (s *RangeSieve) DropsNulls() ColumnSet { return SetOf(s.Column) }

// DropsNulls implements Sieve.
func (s *TextSieve) DropsNulls() ColumnSet { return SetOf(s.Column) }

// DropsNulls implements Sieve.
func (s *CompareSieve) DropsNulls() ColumnSet { return SetOf(s.Left, s.Right) }

// DropsNulls implements Sieve.
func (s *KeySieve) DropsNulls() ColumnSet { return SetOf(s.Column) }

// DropsNulls implements Sieve.
func (s *ExprSieve) DropsNulls() ColumnSet { return ColumnSet{} }
