package ir

import (
	"fmt"
	"strconv"
)

// FormatStages returns the text of each stage of a program: a heading, then one
// line for each thing that happens to a row, in order.
func FormatStages(program *Program) []string {
	p := new(printer)
	texts := make([]string, len(program.Stages))
	for i, stage := range program.Stages {
		p.Reset()
		p.stage(stage)
		texts[i] = p.String()
	}
	return texts
}

// FormatKernel returns a line for each thing that a kernel does to a row.
func FormatKernel(k *Kernel) string {
	p := new(printer)
	switch {
	case k.Loop != nil:
		p.line(1, "a library's loop around %s", list(k.Loop.Functions, func(f *Func) string { return f.Name }))
	case k.ID != "":
		p.line(1, "a function in the loop of another")
	case k.Frozen != nil:
		p.line(1, "a function with its own copy of %s", list(k.Frozen.Locals, func(l *Local) string { return l.Name }))
	case k.Query != nil:
		p.line(1, "the query %s, in %d stages", k.Query.Query.Name, len(k.Query.Program.Stages))
	default:
		source := "read dataset"
		if k.Chain.Counts {
			source = "count"
		} else if k.Chain.Borrows {
			source += " in place"
		}
		p.line(1, "%s as %s", source, p.column(k.Chain.In))
		for _, step := range k.Chain.Steps {
			p.line(1, "%s", p.step(step))
		}
	}
	if k.Fold != nil {
		p.line(1, "%s %s", [...]string{Counting: "count", Reducing: "reduce", Aggregating: "aggregate"}[k.Fold.Kind], p.column(k.Chain.Out))
	}
	if k.Ends != "" {
		p.line(1, "fusion stops: %s", k.Ends)
	}
	return p.String()
}

// Name returns what plans and generated code call the exchange.
func (x *Exchange) Name() string {
	kind := "rows"
	switch layout := x.Layout.(type) {
	case *JoinTable:
		if kind = "join"; layout.Meets {
			kind = "side"
		}
	case *Groups:
		kind = "groups"
	case *Sorted:
		kind = "sorted"
	case *Windowed:
		kind = "window"
	case *Rounds:
		kind = "rounds"
	}
	return kind + strconv.Itoa(x.ID)
}

// Name returns what plans and generated code call the buckets.
func (b *Buckets) Name() string {
	if b.Ranges {
		return "ranges" + strconv.Itoa(b.ID)
	}
	return "buckets" + strconv.Itoa(b.ID)
}

func within(b *Buckets) string {
	if b == nil {
		return ""
	}
	return ", within " + b.Name()
}

// Name returns what plans and generated code call the stage.
func (s *Stage) Name() string { return "stage" + strconv.Itoa(s.ID) }

func (p *printer) stage(s *Stage) {
	name := s.Name()
	if s.Round != nil {
		name += ", in each of " + s.Round.Name()
	}
	p.line(0, "%s%s:", name, optional(", after ", list(s.After, (*Stage).Name)))
	switch source := s.Source.(type) {
	case *TableSource:
		p.line(1, "%s%s", p.operator(source.Scan), within(source.Buckets))
		for _, sieve := range source.Sieves {
			p.line(2, "%s", p.sieve(sieve))
		}
	case *Values:
		p.line(1, "%s", p.operator(source))
	case *Series:
		p.line(1, "count %s from 1 to %s", p.column(source.Position), p.expr(source.Length))
	case *Feed:
		p.line(1, "read dataset as %s", p.column(source.In))
	case *Meeting:
		p.line(1, "%s join of %s and %s%s, planned at run time", joinNames[source.Kind], source.Left.Name(), source.Right.Name(), optional(" where ", p.condition(source.Residual)))
	case *Newest:
		p.line(1, "read the newest of %s", source.Of.Name())
	case *Read:
		p.line(1, "read %s%s", source.From.Name(), flagFilter(source))
	}
	for _, step := range s.Steps {
		p.line(1, "%s", p.step(step))
	}
	if s.Sink != nil {
		p.line(1, "into %s: %s%s", s.Sink.Name(), p.exchange(s.Sink), within(s.Sink.Buckets))
	}
}

func flagFilter(r *Read) string {
	switch _, isTable := r.From.Layout.(*JoinTable); {
	case !isTable:
		return ""
	case r.Matched:
		return " where flagged"
	}
	return " where not flagged"
}

func (p *printer) sieve(sieve Sieve) string {
	switch s := sieve.(type) {
	case *NullSieve:
		if s.Null {
			return "null " + p.column(s.Column)
		}
		return "not null " + p.column(s.Column)
	case *RangeSieve:
		return "range " + p.expr(AllOf(s.Terms...))
	case *TextSieve:
		return "text " + p.expr(s.Predicate)
	case *CompareSieve:
		return "compare " + p.expr(&Compare{Op: s.Op, Left: s.Left, Right: s.Right})
	case *KeySieve:
		key := s.Table.Layout.(*JoinTable).Keys[s.Key].Column
		return fmt.Sprintf("key %s in %s.%s", p.column(s.Column), s.Table.Name(), p.column(key))
	case *ExprSieve:
		return "test " + p.expr(s.Predicate)
	}
	return fmt.Sprintf("%T", sieve)
}

func (p *printer) step(step Step) string {
	switch s := step.(type) {
	case *Select:
		return p.operator(&Filter{Predicate: s.Predicate})
	case *Compute:
		return p.operator(&Project{Defs: s.Defs})
	case *Replicate:
		return p.operator(&Repeat{Times: s.Times, Position: s.Position})
	case *Unnest:
		return "unnest " + p.def(Def{Column: s.Column, Expr: s.Seq})
	case *Unpack:
		return "unpack " + p.column(s.Record) + " as " + p.columns(s.Scan.Cols)
	case *Pack:
		return "pack " + p.column(s.Row)
	case *Recall:
		return "recall " + p.columns(s.Of) + " by " + p.column(s.Number)
	case *Probe:
		text := joinNames[s.Kind] + " probe " + s.Table.Name() + optional(" by ", list(s.Keys, p.expr)) +
			optional(" where ", p.condition(s.Residual)) + p.mark(s.Mark, s.Test)
		if s.Search != nil {
			text += ", searching by " + list(s.Search.Bounds(), func(c *Compare) string { return p.expr(c) })
		}
		if n := s.Numbering; n != nil {
			text += ", numbering " + p.columns(n.Of) + " as " + p.column(n.Number)
		}
		if s.Table.Layout.(*JoinTable).Flagged {
			text += ", flagging matches"
		}
		return text
	}
	return fmt.Sprintf("%T", step)
}

func (p *printer) exchange(x *Exchange) string {
	switch layout := x.Layout.(type) {
	case *JoinTable:
		keys := list(layout.Keys, func(k JoinKey) string { return p.column(k.Column) })
		if layout.Meets || x.Buckets != nil {
			return p.columns(x.Cols) + " by " + keys
		}
		return "broadcast " + p.columns(x.Cols) + optional(" by ", keys)
	case *Groups:
		return p.groups(layout)
	case *Sorted:
		return p.columns(x.Cols) + " " + p.sorted(layout)
	case *Windowed:
		return p.columns(x.Cols) + " " + p.windowed(layout)
	case *Rounds:
		return p.columns(x.Cols) + " " + p.rounds(layout)
	}
	return p.columns(x.Cols)
}
