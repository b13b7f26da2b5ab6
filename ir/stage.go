package ir

import "slices"

// A Program is a query cut into stages.
type Program struct {
	Query     *Query
	Stages    []*Stage    // each after all that it depends on
	Exchanges []*Exchange // each before all stages that read it
	Buckets   []*Buckets
	Result    *Exchange // holds the query's output columns
}

// Tables returns the tables that the program scans.
func (p *Program) Tables() (tables []*Table) {
	for _, stage := range p.Stages {
		if scan, ok := stage.Source.(*TableSource); ok && !slices.Contains(tables, scan.Table) {
			tables = append(tables, scan.Table)
		}
	}
	return tables
}

// Buckets are the partitions in which some tables are read side by side, so that joins
// and aggregates on their keys need no shuffle.
type Buckets struct {
	ID     int
	Tables []*Table
	Ranges bool // of each scan's Ascending column, and not the buckets of DISTRIBUTE BY
}

// A Stage is one fused pipeline. A task takes one partition of the source through
// the steps into the sink, and no row is stored on the way.
type Stage struct {
	ID     int
	Source Source
	Steps  []Step
	Sink   *Exchange // nil if the stage only flags the rows of a join table
	After  []*Stage  // the stages that flag the rows that Source reads
	Round  *Exchange // unless nil, the stage runs in each round of this recursion

	// Gives has the operator whose rows are those that have passed so many steps, where one is.
	Gives map[int]Plan
}

// A Source is where a stage's rows come from: *TableSource, *Values, *Series, *Read, *Meeting, *Newest or *Feed.
type Source interface{ Columns() []*Column }

// A TableSource is a scan with the filters that it applies a batch at a time, in
// order, before it fetches the columns of the rows that are left.
type TableSource struct {
	*Scan
	Sieves  []Sieve
	Buckets *Buckets // nil unless an exchange relies on them
}

// A Read takes the rows of an exchange.
type Read struct {
	From    *Exchange
	Matched bool // of a join table: the rows that were flagged, or else the others
}

// Columns implements Source.
func (r *Read) Columns() []*Column {
	if groups, ok := r.From.Layout.(*Groups); ok {
		return (&Aggregate{Keys: groups.Keys, Aggs: groups.Aggs}).Columns()
	}
	if windowed, ok := r.From.Layout.(*Windowed); ok {
		return slices.Concat(r.From.Cols, callColumns(windowed.Calls))
	}
	return r.From.Cols
}

// A Meeting pairs the rows of two exchanges, in a way that the runtime chooses once it
// has seen them. Their layout is a JoinTable that Meets.
type Meeting struct {
	Kind        JoinKind // Inner, Left, Semi or Anti
	Left, Right *Exchange
	Residual    Expr

	LeftFirst bool // the left side is likely the smaller
	AtLeast   int  // rows that the other will have
}

// Columns implements Source.
func (m *Meeting) Columns() []*Column {
	if m.Kind.KeepsRight() {
		return slices.Concat(m.Left.Cols, m.Right.Cols)
	}
	return m.Left.Cols
}

// A Step is a narrow transformation: *Select, *Compute, *Probe, *Recall or *Replicate, or for
// Go values *Unnest, *Unpack or *Pack.
type Step interface{ step() }

// A Select passes on the rows for which its predicate is true.
type Select struct{ Predicate Expr }

// A Compute adds columns.
type Compute struct{ Defs []Def }

// A Replicate passes each row on Times times, as a Repeat does.
type Replicate struct {
	Times    Expr
	Position *Column
}

// A Probe joins each row with a join table.
type Probe struct {
	Kind     JoinKind // as if the stage's rows were the left input; never Full
	Table    *Exchange
	Keys     []Expr  // compared with the table's keys
	Residual Expr    // what a match must also satisfy
	Search   *Search // nil if all rows of a key are tried

	Numbering *Numbering // unless nil, an inner probe also gives its number

	// Mark and Test are those of a Mark join. A nil Test is the equality of the
	// one key, which gives NULL for no match if either side has a NULL.
	Mark *Column
	Test Expr
}

// A Numbering lets one number stand for some columns of a join table: that of the table's
// first row with the same values. A Probe defines the number, and a [Recall] undoes it.
type Numbering struct {
	Table  *Exchange
	Number *Column // an INTEGER that is never NULL
	Of     []*Column
}

// A Recall adds the columns that a row's number stands for.
type Recall struct{ *Numbering }

func (*Recall) step() {}

// An Exchange holds rows between stages.
type Exchange struct {
	ID      int
	Layout  Layout
	Cols    []*Column // what a stored row holds, apart from aggregates
	NotNull ColumnSet // the columns that are never NULL, aggregates included
	Buckets *Buckets  // unless nil, rows stay in these and are not shuffled
}

// A Layout is how an exchange arranges rows: *Buffer, *JoinTable, *Groups, *Sorted,
// *Windowed or *Rounds.
type Layout interface{ layout() }

// A Buffer keeps rows in the partitions in which they were written.
type Buffer struct{}

// A JoinTable is indexed by its keys and broadcast to all tasks that probe it.
type JoinTable struct {
	Keys    []JoinKey
	Flagged bool // probes flag the rows that they match, for a later Read
	Meets   bool // it is a side of a Meeting instead, and is not probed
	ByFirst bool // only the first key is indexed, and the others are just compared
}

// A JoinKey is a column by which a JoinTable is indexed.
type JoinKey struct {
	Column   *Column
	NullSafe bool // NULL matches NULL
	Sieved   bool // some KeySieve uses it
}

// Groups are aggregated within each task, shuffled by key, and merged.
type Groups struct {
	Keys []*Column
	Aggs []Agg
}

// Sorted rows are shuffled by range, sorted and limited, as an Order says.
type Sorted struct {
	Keys          []SortKey
	Limit, Offset Expr
	Per           int
}

// JoinTables returns the join tables that the stage probes, recalls from or sieves by.
func (s *Stage) JoinTables() []*Exchange {
	var tables []*Exchange
	seen := map[*Exchange]bool{}
	add := func(x *Exchange) {
		if !seen[x] {
			seen[x], tables = true, append(tables, x)
		}
	}
	for _, step := range s.Steps {
		switch step := step.(type) {
		case *Probe:
			add(step.Table)
		case *Recall:
			add(step.Table)
		}
	}
	if source, ok := s.Source.(*TableSource); ok {
		for _, sieve := range source.Sieves {
			if key, ok := sieve.(*KeySieve); ok {
				add(key.Table)
			}
		}
	}
	return tables
}

func (*Select) step()    {}
func (*Compute) step()   {}
func (*Replicate) step() {}
func (*Probe) step()     {}

func (*Buffer) layout()    {}
func (*JoinTable) layout() {}
func (*Groups) layout()    {}
func (*Sorted) layout()    {}
