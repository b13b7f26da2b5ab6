package rewrite

import (
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/runtime/value"
)

// A Term is what a name in the rewritten text stands for.
type Term struct {
	lex.Token
	Marker Marker // nil for a plain name, number, string or parameter
}

// A Marker is one of the types below. Each one's comment shows its place in the
// rewritten text, as m.
type Marker any

// Constant is TRUE, FALSE or NULL: m.
type Constant struct{ Value any }

// Call is a call of a function or aggregate: m(arguments).
type Call struct {
	Name     string // in lower case
	Distinct bool
	Star     bool // the only argument was *
	Filter   bool // the last argument is the condition of FILTER

	// Order has an item for each key of ORDER BY or WITHIN GROUP. The keys follow the
	// call's own arguments.
	Order []Direction
}

// Direction is how a key of an aggregate's ORDER BY sorts.
type Direction struct{ Desc, NullsFirst bool }

// Cast is CAST, :: or a typed literal: m(x).
type Cast struct{ To value.Type }

// TryCast is TRY_CAST: m(x).
type TryCast struct{ To value.Type }

// Interval is INTERVAL x unit: m(x).
type Interval struct{ Unit string } // in the plural: "days"

// Operator is an infix operator that rides on one of the parser's with the
// precedence that DuckDB gives it:
//
//	x | m | y            "||", "|", "&", "<<", ">>", "~", "~*", "!~", "!~*", "escape" and so on
//	x BETWEEN m AND y    "like", "ilike", "regexp_matches", "regexp_full_match"
//	x <=> m <=> y        "is distinct from", "is not distinct from"
type Operator string

// Patterns are those of LIKE ANY or LIKE ALL: x BETWEEN like AND m(patterns).
type Patterns struct{ All bool }

// Label names a select item that has no alias: x AS m. Its token spans the item.
type Label struct{}

// Alias names a table or a CTE, and perhaps its columns: t AS m.
type Alias struct{ Columns []lex.Token }

// Join says what kind a join is: a JOIN b ON m(condition). The condition is
// absent for USING, NATURAL and CROSS.
type Join struct {
	Kind    JoinKind
	Natural bool
	Using   []lex.Token
}

// JoinKind is a kind of join as written.
type JoinKind uint8

// The kinds of join.
const (
	Inner JoinKind = iota
	Cross
	Left
	Right
	Full
	Semi
	Anti
	AsOf
	AsOfLeft
)

// Nearest reports whether a join takes only the nearest match.
func (k JoinKind) Nearest() bool { return k >= AsOf }

// Item is an item of GROUP BY or ORDER BY that is no expression.
type Item uint8

// The items.
const (
	All        Item = iota // m
	Nothing                // m, for GROUP BY ()
	NullsFirst             // m, after the item that it modifies
	Limit                  // m(x), since MySQL's LIMIT takes no expression
	Offset                 // m(x)
)
