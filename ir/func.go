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
