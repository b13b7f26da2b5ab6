package ir

import (
	"math/big"
	"slices"
)

// A Column is a value that one operator defines and those above it use. It is
// the same *Column throughout a query, whatever a rewrite does to the operators
// in between. As an Expr it stands for its value in the current row.
type Column struct {
	ID   int
	Name string // for people; not unique
	T    Type
}

// Columns numbers the columns of one query.
type Columns struct{ last int }

// New returns a column that is distinct from all others of the query.
func (cs *Columns) New(name string, t Type) *Column {
	cs.last++
	return &Column{ID: cs.last, Name: name, T: t}
}

// Like returns a new column with the name and type of c.
func (cs *Columns) Like(c *Column) *Column { return cs.New(c.Name, c.T) }

// A ColumnSet is an immutable set of one query's columns. The zero value is empty.
type ColumnSet struct{ bits *big.Int }

var noBits = new(big.Int)

func (s ColumnSet) int() *big.Int {
	if s.bits == nil {
		return noBits
	}
	return s.bits
}

// SetOf returns the set of the given columns.
func SetOf(columns ...*Column) ColumnSet {
	bits := new(big.Int)
	for _, c := range columns {
		bits.SetBit(bits, c.ID, 1)
	}
	return ColumnSet{bits}
}

// Has reports whether c is in s.
func (s ColumnSet) Has(c *Column) bool { return s.int().Bit(c.ID) == 1 }

// Empty reports whether s has no column.
func (s ColumnSet) Empty() bool { return s.int().Sign() == 0 }

// Union returns the columns that are in s or t.
func (s ColumnSet) Union(t ColumnSet) ColumnSet { return ColumnSet{new(big.Int).Or(s.int(), t.int())} }

// Intersect returns the columns that are in both s and t.
func (s ColumnSet) Intersect(t ColumnSet) ColumnSet {
	return ColumnSet{new(big.Int).And(s.int(), t.int())}
}

// Minus returns the columns of s that are not in t.
func (s ColumnSet) Minus(t ColumnSet) ColumnSet {
	return ColumnSet{new(big.Int).AndNot(s.int(), t.int())}
}

// Overlaps reports whether s and t share a column.
func (s ColumnSet) Overlaps(t ColumnSet) bool { return !s.Intersect(t).Empty() }

// Within reports whether all of s is in t.
func (s ColumnSet) Within(t ColumnSet) bool { return s.Minus(t).Empty() }

// Select returns those of the columns that are in s, in their order.
func (s ColumnSet) Select(columns []*Column) []*Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return !s.Has(c) })
}
