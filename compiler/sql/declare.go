package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// A declaration gives a name to a table or a view, or to neither if it failed.
type declaration struct {
	name   string
	number int // how many came before it
	table  *ir.Table
	view   *view

	free    bool   // DROP has ended what the name meant
	dropped string // where UNCACHE TABLE ended a table that was the result of a query

	outdated string // why the table can no longer be read, if a write has changed its source
}

func (d *declaration) exists() bool { return d != nil && d.dropped == "" }

// qualifier returns the name that qualifies the columns: the declared one without its schema.
func (d *declaration) qualifier() string { return d.name[strings.LastIndexByte(d.name, '.')+1:] }

// A view is bound afresh at each use.
type view struct {
	query   *syntax
	columns []lex.Token
	text    string   // of its statement
	listing *listing // if set, in place of all those
}

// errFollowOn ends a statement that uses a failed declaration. It is not reported.
var errFollowOn = &lex.Error{}

func (s *script) declare(name lex.Token, d declaration) {
	d.name, d.number = name.Text, s.declarations
	s.declared[name.Key()] = append(s.declared[name.Key()], &d)
	s.declarations++
}

// markFailed records the name of a failed declaration, so that its uses do not
// each add an error. An earlier table of that name stays.
func (s *script) markFailed(st lex.Statement) {
	if name, ok := command.Declares(st.Cursor()); ok {
		if d := s.lookup(name, s.declarations); d == nil || d.dropped != "" || st.Cursor().At("create or replace") {
			s.declare(name, declaration{})
		}
	}
}

// lookup returns what name meant after the first n declarations, or nil.
func (s *script) lookup(name lex.Token, n int) *declaration {
	for _, d := range slices.Backward(s.declared[name.Key()]) {
		if d.number < n && d.free {
			break
		}
		if d.number < n {
			return d
		}
	}
	return nil
}

// present returns the tables and views that can be named now, in order of their names.
func (s *script) present() (all []*declaration) {
	for _, key := range slices.Sorted(maps.Keys(s.declared)) {
		if d := s.lookup(lex.Token{Text: key}, s.declarations); d.exists() {
			all = append(all, d)
		}
	}
	return all
}

func (s *script) noSuchTable(name lex.Token, ctes []string) *lex.Error {
	for _, key := range slices.Sorted(maps.Keys(s.declared)) {
		if d := s.lookup(lex.Token{Text: key}, s.declarations); d != nil {
			ctes = append(ctes, d.name)
		}
	}
	hint := diag.DidYouMean(name.Text, ctes)
	if hint == "" {
		hint = "declare it with CREATE TABLE, or name a file: FROM 'data.csv'"
	}
	return name.Errorf("there is no table %q", name.Text).WithHint(hint)
}

// checkFree refuses to declare a name again, except to replace what it means.
func (s *script) checkFree(name lex.Token, replaces bool) {
	d := s.lookup(name, s.declarations)
	switch {
	case d != nil && d.table != nil && d.dropped == "" && !replaces, s.files[name.Text] != nil:
		panic(name.Errorf("table %q is already declared", name.Text))
	case d != nil && d.view != nil && !replaces:
		panic(name.Errorf("view %q is already declared", name.Text).WithHint("only CREATE OR REPLACE VIEW replaces it"))
	}
}

// vacate reports whether a CREATE statement is to take effect, and fails if its name is taken.
func (s *script) vacate(name lex.Token, how command.Existing) bool {
	if s.lookup(name, s.declarations).exists() && how == command.Keep {
		return false
	}
	s.checkFree(name, how == command.Replace)
	return true
}

// drop ends a name. No file is touched, and the views that read it keep their meaning.
func (s *script) drop(st *command.Drop) {
	switch {
	case s.lookup(st.Name, s.declarations).exists():
		s.declare(st.Name, declaration{free: true})
	case !st.IfExists:
		panic(s.noSuchTable(st.Name, nil))
	}
}

// checkBindable refuses a second table of one name, since --table could not tell them apart.
func (s *script) checkBindable(name lex.Token) {
	if !s.interactive && slices.ContainsFunc(s.Tables, func(t *ir.Table) bool { return t.Derived == nil && strings.EqualFold(t.Name, name.Text) }) {
		panic(name.Errorf("table %q is already declared", name.Text))
	}
}
