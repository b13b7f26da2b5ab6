package ir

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

// HasTwins reports whether values of a column can differ and yet be one group, as 0.0 and
// -0.0 do. They cannot be numbered, since the table's first may be in no joined row.
func HasTwins(c *Column) bool { return c.T.IsFloat() || c.T == Interval || c.T.HasTwins() }
