package rewrite

import (
	"slices"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// Window is a window's definition. Its operands are the keys of PARTITION BY, those of
// ORDER BY, and the offsets of the frame.
type Window struct {
	Base      lex.Token // the window that it builds on, if Text is set
	Partition int
	Order     []Direction
	Frame     *Frame
}

// Frame is a window's frame. All is in lower case.
type Frame struct {
	At       lex.Token
	Unit     string // "rows", "range" or "groups"
	From, To string // "unbounded", "preceding", "current" or "following"
	Exclude  string // "", "current row", "group" or "ties"
}

// Over is a call over a window: m(call, operands).
type Over struct {
	Window
	Whole       bool // it is just the name of a window, and so takes its frame too
	IgnoreNulls bool
}

// Qualify rides on MySQL's clause for named windows, as a Window does with its name:
// WINDOW m AS (PARTITION BY operands).
type Qualify struct{}

// DistinctOn is a first select item: m(keys) AS label.
type DistinctOn struct{}

// windowCall rewrites a call if OVER follows it.
func windowCall(name lex.Token, c *lex.Cursor) (piece, bool) {
	ahead := *c
	ahead.Next()
	ahead.Accept("within group (")
	ahead.Accept("filter (")
	plain := &lex.Cursor{Rest: slices.Clone(c.Rest[:len(c.Rest)-len(ahead.Rest)])}
	over := Over{IgnoreNulls: takeNulls(&ahead)}
	if next := ahead.Peek(1); !ahead.Accept("over") || next.Kind != lex.Group && (!next.IsName() || next.Kind == lex.Word && reserved[next.Key()]) {
		return piece{}, false
	}
	*c = ahead

	inner := plain.Rest[0].Enter()
	args := inner.UpTo("ignore nulls", "respect nulls")
	over.IgnoreNulls = takeNulls(inner) || over.IgnoreNulls
	plain.Rest[0].Inner = slices.Concat(args.Rest, inner.Rest)

	operands := []piece{function(name, plain)}
	if over.Whole = !c.At("("); over.Whole {
		over.Base = c.Name()
	} else {
		operands = append(operands, over.define(c.Next().Enter())...)
	}
	return call(name, over, commas(name, operands)), true
}

func takeNulls(c *lex.Cursor) (ignore bool) {
	return !c.Accept("respect nulls") && c.Accept("ignore nulls")
}

// define reads all of c, and returns the operands.
func (w *Window) define(c *lex.Cursor) (operands []piece) {
	if c.Peek(0).IsName() && !c.At("partition by", "order by", "rows", "range", "groups") {
		w.Base = c.Name()
	}
	var keys []*lex.Cursor
	if c.Accept("partition by") {
		keys = untilFrame(c, "order by").List()
		w.Partition = len(keys)
	}
	if c.At("order by") {
		var order Call
		keys = append(keys, order.takeOrder(untilFrame(c))...)
		w.Order = order.Order
	}
	for _, key := range keys {
		operands = append(operands, expression(key))
	}
	if c.At("rows", "range", "groups") {
		w.Frame = &Frame{At: c.Peek(0), Unit: c.Next().Key()}
		operands = append(operands, w.Frame.define(c)...)
	}
	c.Finish()
	return operands
}

// untilFrame consumes the tokens up to a frame or one of the phrases. A column can have the
// name of a unit, but then no operand comes before it.
func untilFrame(c *lex.Cursor, phrases ...string) *lex.Cursor {
	afterOperand := false
	return c.Until(func(c *lex.Cursor) bool {
		if c.At(phrases...) || afterOperand && c.At("rows", "range", "groups") {
			return true
		}
		t := c.Peek(0)
		afterOperand = t.Kind != lex.Symbol && !c.At("by", "and", "or", "not", "case", "when", "then", "else", "between")
		return false
	})
}

func (f *Frame) define(c *lex.Cursor) (offsets []piece) {
	edge := func(unbounded string) string {
		switch {
		case c.Accept("unbounded"):
			c.Expect(unbounded)
			return "unbounded"
		case c.Accept("current row"):
			return "current"
		}
		if offsets = append(offsets, expression(c.UpTo("preceding", "following"))); c.Done() {
			panic(c.Expected("PRECEDING or FOLLOWING"))
		}
		return c.Next().Key()
	}
	between := c.Accept("between")
	if f.From, f.To = edge("preceding"), "current"; between {
		c.Expect("and")
		f.To = edge("following")
	}
	if f.From == "current" && f.To == "preceding" || f.From == "following" && (f.To == "preceding" || f.To == "current") {
		panic(f.At.Errorf("this frame ends before it starts"))
	}
	if c.Accept("exclude") && !c.Accept("no others") {
		phrases := []string{"current row", "group", "ties"}
		i := slices.IndexFunc(phrases, func(phrase string) bool { return c.Accept(phrase) })
		if i < 0 {
			panic(c.Expected("CURRENT ROW, GROUP, TIES or NO OTHERS"))
		}
		f.Exclude = phrases[i]
	}
	return offsets
}

// namedWindow returns an item of the parser's WINDOW clause.
func namedWindow(name lex.Token, marker Marker, operands ...piece) piece {
	var inner []piece
	if len(operands) > 0 {
		inner = []piece{keyword(name, "PARTITION BY"), commas(name, operands)}
	}
	return piece{parts: []piece{term(name, marker), keyword(name, "AS"), parenthesised(name, inner...)}}
}

func windowList(_ lex.Token, c *lex.Cursor) piece {
	return list(c, func(c *lex.Cursor) piece {
		name := c.Name()
		c.Expect("as")
		var w Window
		operands := w.define(c.Take(lex.Group, "a window in parentheses").Enter())
		return namedWindow(name, w, operands...)
	})
}

func qualify(head lex.Token, c *lex.Cursor) piece { return namedWindow(head, Qualify{}, expression(c)) }

// distinctOn rewrites what follows SELECT DISTINCT ON.
func distinctOn(head lex.Token, c *lex.Cursor) piece {
	keys := c.Take(lex.Group, "keys in parentheses")
	hidden := labelled(keys, call(keys, DistinctOn{}, list(keys.Enter(), expression)))
	return piece{parts: []piece{keyword(head, "SELECT"), hidden, keyword(keys, ","), list(c, selectItem)}}
}
