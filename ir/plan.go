package ir

import "slices"

// A Plan is a logical operator together with its inputs.
type Plan interface {
	// Columns returns the columns that the operator gives to the one above.
	Columns() []*Column
}

// A Scan reads a table: Cols[i] is the table's field Fields[i].
type Scan struct {
	Table  *Table
	Cols   []*Column
	Fields []int
}

// Values are rows written out. They hold no Subquery. One row with no columns is
// the input of a SELECT without FROM.
type Values struct {
	Cols []*Column
	Rows [][]Expr
}

// A Filter passes on the rows for which its predicate is true.
type Filter struct {
	Input     Plan
	Predicate Expr
}

// A Project adds columns to each row. It drops none, because a column that
// nothing uses costs nothing. A Def cannot use another of the same Project.
type Project struct {
	Input Plan
	Defs  []Def
}

// A Def defines a column.
type Def struct {
	Column *Column
	Expr   Expr
}

// JoinKind says which rows a Join gives.
type JoinKind uint8

// The kinds of join. A right join is a Left with its inputs swapped.
const (
	Inner  JoinKind = iota // each pair that matches
	Left                   // also left rows with no match, padded with NULL
	Full                   // also right rows with no match
	AsOf                   // as Left, but of the matches only the nearest by Test
	Single                 // as Left, but a second match is an error
	Semi                   // the left rows with a match
	Anti                   // the left rows with none
	Mark                   // each left row, with the answer in a new column
)

// KeepsRight reports whether the join passes on the right input's columns.
func (k JoinKind) KeepsRight() bool { return k <= Single }

// A Join pairs the rows of two inputs for which On is true. Unless the join is
// Full, Right may use the columns of Left (a lateral join) until the optimiser
// has unnested it.
type Join struct {
	Kind        JoinKind
	Left, Right Plan
	On          Expr // True for a cross join

	// A Mark join sets Mark to the three-valued OR of Test over the matches. For an AsOf
	// join, Test and each term of On compare a column of one side with one of the other.
	Mark *Column
	Test Expr

	// BuildLeft is the optimiser's choice to index the left input and stream the
	// right one past it. Single and Mark joins always index the right.
	BuildLeft bool

	// Open, unless nil, leaves it to the runtime how to join. The side that would have
	// been indexed is then only the first to run.
	Open *Open

	// Unique, unless nil, is a key of the indexed side that is likely to tell its rows
	// apart without the other keys.
	Unique *Column

	// Searches is the optimiser's choice to find the indexed rows by inequalities too.
	Searches bool

	// Numbers is its choice to let the aggregate above group by a [Numbering] of the indexed side.
	Numbers bool

	// Invariant says that the join is in a recursion's step, and its indexed side the same
	// in each round. So no other join may sieve that.
	Invariant bool
}

// Open holds what the optimiser knows of a join that it leaves to the runtime.
type Open struct {
	AtLeast int // rows that the likely larger side will have
}

// An Aggregate gives one row for each distinct value of Keys, with NULL as a
// value. With no keys it gives exactly one row. With no Aggs it is DISTINCT.
type Aggregate struct {
	Input Plan
	Keys  []*Column // columns of Input, passed on
	Aggs  []Agg
}

// An Order sorts its input, then skips Offset rows and keeps Limit. Rows that
// tie keep their order. With no keys it only limits.
type Order struct {
	Input         Plan
	Keys          []SortKey
	Limit, Offset Expr // BIGINT, of constants and parameters; nil for none

	// With Per above zero, Offset and Limit apply to each run of rows that agree
	// on the first Per keys. Unnesting makes this of a correlated LIMIT.
	Per int
}

// A SortKey is one item of ORDER BY.
type SortKey struct {
	Column           *Column
	Desc, NullsFirst bool
}

// A Union gives the rows of each input in turn (UNION ALL). For rows of
// Inputs[i], Cols[j] is Sources[i][j], which has the same type.
type Union struct {
	Inputs  []Plan
	Sources [][]*Column
	Cols    []*Column
}

// A Repeat gives each row Times times. UNNEST, INTERSECT ALL and EXCEPT ALL are made of it.
type Repeat struct {
	Input    Plan
	Times    Expr    // a BIGINT that is never NULL
	Position *Column // unless nil, a new BIGINT that counts the copies from 1
}

// A Shared is a plan that several parts of a query read, such as a CTE. It is
// computed once. Unlike other nodes it is rewritten in place.
type Shared struct {
	Name string
	Plan Plan
}

// A Ref reads a Shared: Cols[i] is the column Sources[i] of its plan.
type Ref struct {
	Shared  *Shared
	Sources []*Column
	Cols    []*Column
}

// Columns implements Plan.
func (p *Scan) Columns() []*Column { return p.Cols }

// Columns implements Plan.
func (p *Values) Columns() []*Column { return p.Cols }

// Columns implements Plan.
func (p *Filter) Columns() []*Column { return p.Input.Columns() }

// Columns implements Plan.
func (p *Project) Columns() []*Column {
	columns := slices.Clip(p.Input.Columns())
	for _, def := range p.Defs {
		columns = append(columns, def.Column)
	}
	return columns
}

// Columns implements Plan.
func (p *Join) Columns() []*Column {
	switch {
	case p.Kind.KeepsRight():
		return slices.Concat(p.Left.Columns(), p.Right.Columns())
	case p.Kind == Mark:
		return append(slices.Clip(p.Left.Columns()), p.Mark)
	}
	return p.Left.Columns()
}

// Columns implements Plan.
func (p *Aggregate) Columns() []*Column {
	columns := slices.Clip(p.Keys)
	for _, agg := range p.Aggs {
		columns = append(columns, agg.Column)
	}
	return columns
}

// Columns implements Plan.
func (p *Order) Columns() []*Column { return p.Input.Columns() }

// Columns implements Plan.
func (p *Union) Columns() []*Column { return p.Cols }

// Columns implements Plan.
func (p *Repeat) Columns() []*Column { return slices.Concat(p.Input.Columns(), Defines(p)) }

// Columns implements Plan.
func (p *Ref) Columns() []*Column { return p.Cols }

// Where returns input filtered by the terms, or input itself if there are none.
func Where(input Plan, terms ...Expr) Plan {
	if terms = Conjuncts(&And{terms}); len(terms) == 0 {
		return input
	}
	return &Filter{Input: input, Predicate: AllOf(terms...)}
}

// Extend returns input with more columns, or input itself if there are none.
func Extend(input Plan, defs ...Def) Plan {
	if len(defs) == 0 {
		return input
	}
	return &Project{Input: input, Defs: defs}
}

// OneRow returns the input of a SELECT without FROM.
func OneRow() *Values { return &Values{Rows: [][]Expr{{}}} }

// AsUnion makes each row a projection, which can hold a subquery or be given an input.
func (p *Values) AsUnion(columns *Columns) *Union {
	union := &Union{Cols: p.Cols}
	for _, row := range p.Rows {
		project := &Project{Input: OneRow()}
		for i, e := range row {
			project.Defs = append(project.Defs, Def{Column: columns.Like(p.Cols[i]), Expr: e})
		}
		union.Inputs, union.Sources = append(union.Inputs, project), append(union.Sources, project.Columns())
	}
	return union
}
