package ir

import "slices"

// A Window adds columns whose values depend on other rows. The first Per keys divide the
// rows into partitions, and the others order each. Rows that tie in those are peers.
type Window struct {
	Input Plan
	Keys  []SortKey
	Per   int
	Calls []WindowCall

	// Top, unless nil, says that rows past so many in their partition are of no use, unless
	// a call ranks them as peers of one that is. It is like an Order's Limit.
	Top Expr
}

// WindowKind says what a WindowCall computes.
type WindowKind uint8

// The kinds of window call. Those from FirstValue on have a frame.
const (
	RowNumber WindowKind = iota
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile // into N tiles
	Lag   // Arg of the row N back, or else Default
	Lead
	FirstValue
	LastValue
	NthValue
	Aggregated
)

// A WindowCall is one column of a Window. Of its Agg, only an Aggregated call has Func. The
// kinds from Lag to NthValue give the Arg of one row, among those that pass the Filter.
type WindowCall struct {
	Agg
	Kind       WindowKind
	N, Default Expr // of the current row; nil where the kind has none
	Frame      Frame

	// Read, unless nil, is the Call that makes the column of what the aggregate has gathered,
	// which takes the place of its first argument. It uses no column, and runs once for a frame.
	Read Expr
}

// FrameUnit is what the edges of a frame count.
type FrameUnit uint8

// The units of a frame.
const (
	InRows FrameUnit = iota
	InGroups
	InRange
)

// Exclusion names the rows that a frame leaves out.
type Exclusion uint8

// The exclusions.
const (
	ExcludeNone Exclusion = iota
	ExcludeRow
	ExcludeGroup
	ExcludeTies
)

// A Frame is some rows of the current row's partition. The zero Frame is all of them.
type Frame struct {
	Unit     FrameUnit
	From, To Edge
	Exclude  Exclusion
}

// EdgeKind says where an Edge lies.
type EdgeKind uint8

// The kinds of edge.
const (
	Unbounded EdgeKind = iota
	Preceding
	Current
	Following
)

// An Edge is one end of a frame. At is a BIGINT distance or, InRange, the value at which
// the edge lies, to whose type the only key of the order casts.
type Edge struct {
	Kind EdgeKind
	At   Expr // nil unless Preceding or Following
}

// Equal reports whether two frames always have the same rows.
func (f Frame) Equal(g Frame) bool {
	same := func(a, b Edge) bool { return a.Kind == b.Kind && Equal(a.At, b.At) }
	return f.Unit == g.Unit && f.Exclude == g.Exclude && same(f.From, g.From) && same(f.To, g.To)
}

func (f Frame) holdsCurrent() bool {
	return f.From.Kind != Following && f.To.Kind != Preceding && (f.Exclude == ExcludeNone || f.Exclude == ExcludeTies)
}

// MapExprs returns c with f applied to each of its expressions.
func (c WindowCall) MapExprs(f func(Expr) Expr) WindowCall {
	c.Agg = MapExprs(&Aggregate{Aggs: []Agg{c.Agg}}, f).(*Aggregate).Aggs[0]
	for _, e := range []*Expr{&c.N, &c.Default, &c.Frame.From.At, &c.Frame.To.At} {
		if *e != nil {
			*e = f(*e)
		}
	}
	return c
}

// Reading returns the call's Read with other first arguments.
func (c WindowCall) Reading(args ...Expr) Expr {
	read := *c.Read.(*Call)
	read.Args = slices.Concat(args, read.Args[len(args):])
	return &read
}

// Columns implements Plan.
func (p *Window) Columns() []*Column { return slices.Concat(p.Input.Columns(), callColumns(p.Calls)) }

func callColumns(calls []WindowCall) []*Column {
	columns := make([]*Column, len(calls))
	for i, call := range calls {
		columns[i] = call.Column
	}
	return columns
}

// KeyColumns returns the columns of some sort keys.
func KeyColumns(keys []SortKey) []*Column {
	columns := make([]*Column, len(keys))
	for i, key := range keys {
		columns[i] = key.Column
	}
	return columns
}

// Ascending returns a sort key for each column.
func Ascending(columns []*Column) []SortKey {
	keys := make([]SortKey, len(columns))
	for i, c := range columns {
		keys[i].Column = c
	}
	return keys
}

// Windowed rows are shuffled by partition and sorted. Their reader computes the calls, which
// evaluate nothing that may fail in any row but the current one.
type Windowed struct {
	Sorted // its Limit is the Window's Top
	Calls  []WindowCall
}
