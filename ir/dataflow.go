package ir

// Dataflow is what the DSL front end makes of a package's jobs.
type Dataflow struct {
	Jobs    []Job
	Twins   []*Twin
	Kernels []*Kernel
	Imports map[string]string // the name of each package that the Code uses, by path
	Sources map[string]string // the digest of each file that was copied from, by name
}

// A Job is a variable that holds an *rdd.Job, and the twin that is to run for it.
type Job struct {
	Name string
	Twin Code
}

// A Twin is a copy of a driver function that calls kernels where the original calls
// transformations. Its loops and branches are the user's own.
type Twin struct {
	*Decl
	Origin Position
	Code   Code // the whole declaration
}

// A Kernel is a generated function that takes a driver's arguments and does what some
// transformations would have. Exactly one of Frozen, Query and Chain is set.
type Kernel struct {
	*Decl
	Origin Position
	Result Code   // the type of the dataset's rows, of the fold's state, or of Frozen
	Ends   string // why nothing more was fused with it

	// Frozen is a function for the runtime to call, with its captures copied.
	Frozen *Closure
	ID     string // is set if Frozen is in a library's loop, its own or another function's
	Loop   *Loop

	// Chain runs over each batch of a dataset. It gives a dataset, unless Fold is set.
	Chain *Chain
	Fold  *Action

	// Query is SQL, with the chains before and after it fused into its stages.
	Query *QueryCall
}

// A Loop is what the method Loop of a library's function type returns, to be built again
// with the user's functions in sight of Go's inliner.
type Loop struct {
	Functions       []*Func // the receiver, and the method's argument if it has one
	Partner         string  // the ID of that argument
	Params, Results []Code
}

// A Chain is a run of narrow transformations of one dataset.
type Chain struct {
	Dataset   Arg  // unless the chain follows a query
	Element   Code // the type of In; nil for the record of a table
	In, Out   *Column
	Steps     []Step
	KeepsKeys bool

	Borrows bool // its functions change nothing that the rows refer to
	Counts  bool // the dataset's rows are spans, and In is each of their integers
}

// FoldKind is the action that ends a chain.
type FoldKind uint8

// The kinds of fold.
const (
	Counting FoldKind = iota
	Reducing
	Aggregating
)

// An Action adds up the rows of a chain in the same loop.
type Action struct {
	Kind  FoldKind
	Add   *Func
	Merge *Closure
	Zero  Arg
}

// A QueryCall is a call of the function of a :dataset query. Its first argument is
// the job's context.
type QueryCall struct {
	Query   *Query
	Inputs  []*Chain // for each of Query.Inputs
	Params  int      // the index of the argument that holds them
	After   *Chain   // may be nil
	Program *Program // lowered with the chains in it
}

// A Feed is the source that reads the rows of a dataset.
type Feed struct {
	*Chain
	Table *Table // that the chain's rows are records of
}

// Columns implements Source.
func (f *Feed) Columns() []*Column { return []*Column{f.In} }

// An Unnest passes a row on once for each value of an iter.Seq.
type Unnest struct {
	Seq    *Call
	Column *Column
}

// An Unpack takes a Go record apart into the columns of its table.
type Unpack struct {
	Record *Column
	Scan   *Scan
}

// A Pack makes a query's Go row of its outputs.
type Pack struct {
	Query *Query
	Row   *Column
}

func (*Unnest) step() {}
func (*Unpack) step() {}
func (*Pack) step()   {}
