package ir

// A Func is one overload of a scalar function: a plain Go function, from which
// come its signature, its constant folding and its call in generated code.
type Func struct {
	Name string // as SQL spells it: "upper", "+"
	Doc  string

	// Impl is an exported, top-level, non-generic function of a runtime package.
	// It takes a Call's Args and then its Static values, returns one value, and
	// reports bad input by panicking with a fn.Error.
	Impl any

	// These two follow from Impl's signature. If Buffered, it first takes a
	// *fn.Buffer for the text that it makes. If Partial, it also returns a bool,
	// which is false for NULL.
	Buffered, Partial bool

	// Infix, if set, is the Go operator that does just what Impl does.
	// Generated code uses it in place of the call.
	Infix string

	// Prepare, if set, is a function like Impl through which the last of a Call's
	// Args passes first, with the Static values, which Impl then does not take.
	// That argument is a text, such as LIKE's pattern. Generated code prepares it
	// once for each task if it is the same for all rows, and never shares the result.
	Prepare any

	// Closure, if set, is user's code that is called in place of Impl.
	Closure *Closure

	// Total says that Impl never fails, so that the optimiser may call it for
	// rows that the query as written would not have.
	Total bool

	// Catches says that a failure of Impl gives NULL. The function is then Partial and Total.
	Catches bool
}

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

// The aggregates that the compiler itself has use for.
var (
	Count = &AggFunc{Name: "count", Kind: Counts}
	Min   = &AggFunc{Name: "min", Kind: KeepsLeast}
	Max   = &AggFunc{Name: "max", Kind: KeepsMost}
	First = &AggFunc{Name: "any_value", Kind: KeepsFirst}
)
