package rewrite

import (
	"slices"
	"strconv"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/typename"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// Field is x.name: m(x).
type Field struct{ Name lex.Token }

// Lambda is a lambda, as the argument of a function: m(body).
type Lambda struct{ Params []lex.Token }

// FromJSON is from_json or one of its kin: m(document).
type FromJSON struct {
	To            value.Type
	Strict, Spark bool
}

// nestedRules returns the rules for lists, structs, maps and JSON.
func nestedRules() []rule {
	before := func(phrase string) func(*pass, *lex.Cursor) bool {
		return func(p *pass, after *lex.Cursor) bool { return !p.afterOperand() && after.At(phrase) }
	}
	return []rule{
		{"[", postfix, subscript},
		{"[", prefix, func(p *pass, t lex.Token) { p.emit(listLiteral(t)) }},
		{"array", before("["), func(p *pass, _ lex.Token) { p.emit(listLiteral(p.in.Next())) }},
		{"array", beforeQuery, arrayOfQuery},
		{"{", anywhere, structLiteral},
		{"map", before("{"), mapLiteral},
		{".", postfix, field},
		{"->", anywhere, ride("|", "->", "|")},
		{"->>", anywhere, ride("|", "->>", "|")},
		{"in", func(p *pass, after *lex.Cursor) bool { return !after.At("(") && !after.Done() }, ride("BETWEEN", "in", "AND")},
		{"any", beforeList, ofElements("ANY")},
		{"some", beforeList, ofElements("ANY")},
		{"all", beforeList, ofElements("ALL")},
		{"at time zone", infix, atTimeZone},
		{lex.Angles, anywhere, func(_ *pass, t lex.Token) {
			panic(t.Unexpected().WithHint("to compare a column named array, map or struct, put its name in double quotes"))
		}},
	}
}

// nestedForms returns the forms of the functions that take names, types or lambdas.
func nestedForms() map[string]form {
	all := map[string]form{
		"struct": structForm("named_struct", 0), "struct_pack": structForm("named_struct", 0), "struct_insert": structForm("struct_insert", 1),
		"from_json": fromJSONForm(false), "json_transform": fromJSONForm(false),
		"from_json_strict": fromJSONForm(true), "json_transform_strict": fromJSONForm(true),
	}
	all["regexp_split_to_table"] = func(name lex.Token, args *lex.Cursor) (piece, bool) {
		return call(name, Unnest{Function: "unnest"}, callOf(name, "regexp_split_to_array", list(args, expression))), true
	}
	for _, name := range ir.FunctionNames() {
		if ir.TakesLambda(name, 1) || ir.TakesLambda(name, 2) {
			all[name] = lambdaForm
		}
	}
	for name := range generators {
		all[name] = func(name lex.Token, args *lex.Cursor) (piece, bool) {
			marker, arguments := generator(name, args)
			return call(name, marker, arguments), true
		}
	}
	return all
}

// wrapLast replaces the last operand with what is made of it.
func (p *pass) wrapLast(at lex.Token, wrap func(piece) piece) {
	if p.wrapped++; p.wrapped > maxWrapped {
		panic(at.Errorf("an expression has more than %d subscripts and fields", maxWrapped))
	}
	p.out[len(p.out)-1] = wrap(p.out[len(p.out)-1])
}

const maxWrapped = 10_000

// subscript rewrites x[i] and x[from:to:step].
func subscript(p *pass, brackets lex.Token) {
	c, function := brackets.Enter(), "list_extract"
	var args []piece
	if !holds(*c, ":") {
		args = append(args, expression(c))
	} else {
		function = "list_slice"
		for _, omitted := range []string{"1", "-1", "1"} {
			if bound := c.UpTo(":"); !bound.Done() {
				args = append(args, expression(bound))
			} else if len(args) < 2 {
				args = append(args, expression(literal(brackets, lex.Number, omitted)))
			}
			if !c.Accept(":") && len(args) >= 2 {
				break
			}
		}
		if c.Finish(); len(args) == 3 && (brackets.Inner[0].Is(":") || holds(*brackets.Enter(), ": :")) {
			panic(brackets.Errorf("a slice with a step needs both its bounds"))
		}
	}
	p.wrapLast(brackets, func(x piece) piece { return callOf(x.source, function, slices.Insert(args, 0, x)...) })
}

func field(p *pass, dot lex.Token) {
	if p.in.At("*") {
		panic(dot.Unsupported(".* after anything but a name").WithHint("write unnest(x)"))
	}
	name := p.in.Name()
	if p.in.At("(") {
		p.wrapLast(dot, func(x piece) piece { return method(x, name, p.in.Next().Enter()) })
		return
	}
	p.wrapLast(dot, func(x piece) piece { return call(x.source, Field{name}, x) })
}

func atTimeZone(p *pass, at lex.Token) {
	zone := p.primary()
	p.wrapLast(at, func(x piece) piece { return callOf(x.source, "timezone", zone, x) })
}

// items is [lex.Cursor.List] for a list that may be empty.
func items(c *lex.Cursor) []*lex.Cursor {
	if c.Done() {
		return nil
	}
	return c.List()
}

// listLiteral rewrites [a, b] or [f(x) FOR x IN list IF condition].
func listLiteral(brackets lex.Token) piece {
	c := brackets.Enter()
	if !holds(*c, "for") {
		return callOf(brackets, "list_value", each(items(c), expression))
	}
	result := expression(c.UpTo("for"))
	c.Next()
	lambda := Lambda{[]lex.Token{c.Name()}}
	c.Expect("in")
	source := expression(c.UpTo("if"))
	if c.Accept("if") {
		source = callOf(brackets, "list_filter", source, call(brackets, lambda, expression(c)))
	}
	return callOf(brackets, "list_transform", source, call(brackets, lambda, result))
}

// Collect is ARRAY(query): m((query)).
type Collect struct{}

func arrayOfQuery(p *pass, t lex.Token) { p.emit(call(t, Collect{}, subquery(p.in.Next()))) }

func text(t lex.Token) piece { return expression(literal(t, lex.String, t.Text)) }

// structLiteral rewrites {a: 1, 'b': 2}.
func structLiteral(p *pass, braces lex.Token) {
	var args []piece
	for _, item := range braces.Enter().List() {
		if name := item.Peek(0); !name.IsName() && name.Kind != lex.String {
			panic(item.Expected("the name of a field"))
		}
		name := item.Next()
		item.Expect(":")
		args = append(args, text(name), expression(item))
	}
	p.emit(callOf(braces, "named_struct", args...))
}

// mapLiteral rewrites MAP {key: value}.
func mapLiteral(p *pass, word lex.Token) {
	var keys, values []piece
	for _, item := range items(p.in.Next().Enter()) {
		keys = append(keys, expression(item.UpTo(":")))
		item.Expect(":")
		values = append(values, expression(item))
	}
	p.emit(callOf(word, "map", callOf(word, "list_value", keys...), callOf(word, "list_value", values...)))
}

// structForm rewrites a call whose arguments, after so many, are fields: a := x, x AS a, or a column.
func structForm(function string, plain int) form {
	return func(name lex.Token, c *lex.Cursor) (piece, bool) {
		var args []piece
		for i, item := range c.List() {
			last := item.Peek(len(item.Rest) - 1)
			switch before := item.Peek(max(len(item.Rest)-2, 0)); {
			case i < plain:
			case item.Peek(1).Is(":=") || item.Peek(1).Is("=>"):
				args = append(args, text(item.Name()))
				item.Next()
			case before.Is("as") && last.IsName():
				args, item = append(args, text(last)), item.UpTo("as")
			case last.IsName() && (len(item.Rest) == 1 || before.Is(".")):
				args = append(args, text(last))
			default: // as Spark names it
				args = append(args, expression(literal(last, lex.String, "col"+strconv.Itoa(i+1))))
			}
			args = append(args, expression(item))
		}
		return callOf(name, function, args...), true
	}
}

func fromJSONForm(strict bool) form {
	return func(name lex.Token, args *lex.Cursor) (piece, bool) {
		document := expression(args.UpTo(","))
		args.Expect(",")
		to, spark := typename.Structure(args.Take(lex.String, "a type in single quotes"))
		return call(name, FromJSON{to, strict, spark}, document), true
	}
}
