package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// A scope holds the names that a FROM clause, or part of one, provides.
type scope struct {
	tables []*namedTable
	fields []*field            // what * stands for
	byName map[string][]*field // the same fields, by lower-case name
}

// A namedTable is what a qualified name can reach. USING hides none of it.
type namedTable struct {
	name   string // empty for a subquery with no alias
	fields []field
	byName map[string]int
}

// A field is a column as a query can name it.
type field struct {
	table, name string
	column      *ir.Column
	part        ir.Expr // if set, the value in place of the column; only select items have such fields
}

func fieldNames(fields []*field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}

// newScope returns the scope of one table. As in DuckDB, a name that repeats gets
// a suffix: a, a_1, a_2.
func newScope(name string, outputs []ir.Output) *scope {
	t := &namedTable{name: name, byName: map[string]int{}}
	s := &scope{tables: []*namedTable{t}, byName: map[string][]*field{}}
	repeats := map[string]int{}
	for i, out := range outputs {
		f := field{table: name, name: out.Name, column: out.Column}
		for base := strings.ToLower(out.Name); s.find(f.name) != nil; {
			repeats[base]++
			f.name = fmt.Sprintf("%s_%d", out.Name, repeats[base])
		}
		t.fields, t.byName[strings.ToLower(f.name)] = append(t.fields, f), i
		s.add(&f)
	}
	return s
}

func (s *scope) add(f *field) {
	key := strings.ToLower(f.name)
	s.fields, s.byName[key] = append(s.fields, f), append(s.byName[key], f)
}

// absorb adds the names of other, apart from the hidden fields.
func (s *scope) absorb(other *scope, hidden map[*field]bool) {
	s.tables = append(s.tables, other.tables...)
	for _, f := range other.fields {
		if !hidden[f] {
			s.add(f)
		}
	}
}

// find returns the fields that an unqualified name could mean. A nil scope has none.
func (s *scope) find(name string) []*field {
	if s == nil {
		return nil
	}
	return s.byName[strings.ToLower(name)]
}

func (s *scope) tablesNamed(name lex.Token) []*namedTable {
	if s == nil {
		return nil
	}
	var tables []*namedTable
	for _, t := range s.tables {
		if strings.EqualFold(t.name, name.Text) {
			tables = append(tables, t)
		}
	}
	return tables
}

// findIn returns the fields that table.name could mean.
func (s *scope) findIn(table, name lex.Token) []*field {
	var fields []*field
	for _, t := range s.tablesNamed(table) {
		if i, ok := t.byName[name.Key()]; ok {
			fields = append(fields, &t.fields[i])
		}
	}
	return fields
}

// only returns the one field that a name means, of one or more that it could.
func only(fields []*field, name lex.Token) *field {
	if len(fields) == 1 {
		return fields[0]
	}
	a, b := fields[0], fields[1]
	hint := fmt.Sprintf("write %s.%s or %s.%s", a.table, a.name, b.table, b.name)
	if a.table == "" || b.table == "" || strings.EqualFold(a.table, b.table) {
		hint = "give each table an alias of its own"
	}
	panic(name.Errorf("column %q is ambiguous", name.Text).WithHint(hint))
}

// renamed returns r with its first columns named by a list such as t(a, b).
func renamed(r relation, table lex.Token, names []lex.Token) relation {
	if len(names) > len(r.outputs) {
		panic(names[len(r.outputs)].Errorf("%s has %s, but %d are named", table.Text, count(len(r.outputs), "column"), len(names)))
	}
	r.outputs = slices.Clone(r.outputs)
	for i, name := range names {
		r.outputs[i].Name = name.Text
	}
	return r
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
