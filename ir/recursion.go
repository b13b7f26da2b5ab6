package ir

// A Recursion gives the rows of Anchor, and then what Step makes of the newest rows, round
// after round until there are none. Cols[i] is Seeds[i] for rows of Anchor, and Sources[i]
// for those of Step.
type Recursion struct {
	Anchor, Step   Plan
	Seeds, Sources []*Column
	Cols           []*Column
	Nullable       []bool // for each of Cols
	Distinct       bool   // a row that was given before is not new

	// Enough, unless nil, is how many of the first rows matter. It is like an Order's Limit.
	// Under a Filter, only those that pass it count.
	Enough Expr
}

// A Frontier, within the Step of a Recursion, gives the newest rows. It names that by its
// Seeds, and uses them as if they were an enclosing query's columns. So no rule takes a
// plan that holds a Frontier for one that is the same in each round.
type Frontier struct {
	Seeds, Cols []*Column
	Nullable    []bool
}

// Columns implements Plan.
func (p *Recursion) Columns() []*Column { return p.Cols }

// Columns implements Plan.
func (p *Frontier) Columns() []*Column { return p.Cols }

// Rounds are the rows of a Recursion. Some of the stages that write them run once, and
// the others in each round.
type Rounds struct {
	Distinct   bool
	Enough     Expr
	Counted    Expr        // unless nil, which rows count towards Enough
	Invariants []*Exchange // what the rounds read but do not write
}

// Newest is the source of the rows that the last round added to an exchange.
type Newest struct{ Of *Exchange }

// Columns implements Source.
func (n *Newest) Columns() []*Column { return n.Of.Cols }

func (*Rounds) layout() {}
