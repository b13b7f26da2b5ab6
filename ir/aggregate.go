package ir

// AggKind says how generated code accumulates an aggregate.
type AggKind uint8

// The kinds of aggregate.
const (
	Counts     AggKind = iota // counts rows
	Folds                     // feeds a State
	KeepsLeast                // keeps one of its values, of any type; that of the least With, if it has one
	KeepsMost
	KeepsFirst
	KeepsLast
)

// An AggFunc is a primitive aggregate. Others, such as avg, are expressions
// over these.
type AggFunc struct {
	Name string
	Kind AggKind

	// State, for Folds, is the zero value of an exported runtime type S with the methods
	// Add(arg[, with]), Merge(*S) and Result() on *S. Values come and go as their layout
	// stores them. Merge and Result change nothing that another state can see.
	State any

	// Adds says of a State that it also has AddIf(arg, bool), which takes no branch.
	Adds bool

	// Gathers says of a State that it has pointers, and grows with its values.
	Gathers bool

	// Bulky says of such a State that it soon takes kilobytes, and then grows no more.
	// The order of its values must not matter.
	Bulky bool

	// Batch, unless nil, is the zero value of a type through which a stage adds to such
	// states: with Add(*S, arg), and Flush() before any is read.
	Batch any

	// OfSet says that repeats change nothing but the cost, so they had better be dropped first.
	OfSet bool

	// Exact says of a State that its result is the same to the bit however the rows, in
	// their order, are divided among partial states.
	Exact bool

	// Total is the aggregate that gives the same result from this one's results
	// over parts of the rows, if there is one.
	Total *AggFunc
}

// Final returns the aggregate that combines f's results over parts of the rows, or nil.
func (f *AggFunc) Final() *AggFunc {
	switch f {
	case Count:
		return tally
	case Min, Max, First:
		return f
	}
	return f.Total
}

// Coarser returns the aggregate that makes f's result for a group from its results for
// finer groups, or nil. It also combines its own results. Unlike Final, it may be used
// only where all of the finer groups count, since one of those may overflow.
func (f *AggFunc) Coarser() *AggFunc {
	if f == wideSum {
		return f
	}
	return f.Final()
}

// The aggregates that the compiler itself has use for.
var (
	Count = &AggFunc{Name: "count", Kind: Counts}
	Min   = &AggFunc{Name: "min", Kind: KeepsLeast}
	Max   = &AggFunc{Name: "max", Kind: KeepsMost}
	First = &AggFunc{Name: "any_value", Kind: KeepsFirst}
)

// An Agg is one aggregate of an Aggregate. It passes over rows where Filter is
// not true, or Arg or With is NULL. Over no rows a count is 0 and all others are NULL.
type Agg struct {
	Column   *Column
	Func     *AggFunc
	Arg      Expr // nil for count(*)
	With     Expr // a second argument, or the key by which it orders its values; nil for most
	Filter   Expr // True for none
	Distinct bool
}

// SameAs reports whether two aggregates give the same result.
func (a Agg) SameAs(b Agg) bool {
	return a.Func == b.Func && a.Distinct == b.Distinct && Equal(a.Arg, b.Arg) && Equal(a.With, b.With) && Equal(a.Filter, b.Filter)
}
