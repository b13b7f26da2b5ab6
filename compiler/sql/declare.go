package sql

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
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

func (s *script) createView(st *command.CreateView, text string) {
	if !s.vacate(st.Name, st.Existing) {
		return
	}
	v := &view{query: parse(s.file.Text, st.Query), columns: st.Columns, text: text}
	b := newBinder(s)
	b.view(v, st.Name, s.declarations)
	if params := b.paramsInOrder(); len(params) > 0 {
		panic(params[0].first.Errorf("a view cannot use a parameter").WithHint("use it in the query that reads the view"))
	}
	s.declare(st.Name, declaration{view: v})
}

func (s *script) createTable(st *command.CreateTable) {
	switch {
	case !s.vacate(st.Name, st.Existing):
	case st.Query == nil:
		s.checkBindable(st.Name)
		s.declare(st.Name, declaration{table: s.newTable(st)})
	case st.Location != nil:
		panic(st.Location.Unsupported("CREATE TABLE ... AS with a location").WithHint("write the files with COPY"))
	case st.Fields != nil:
		panic(st.Name.Unsupported("CREATE TABLE ... AS with a list of columns").WithHint("name and cast them in the query"))
	default:
		s.cacheQuery(&command.CacheTable{Name: st.Name, Lazy: true, Query: st.Query})
		s.snapshots[s.Tables[len(s.Tables)-1]] = true
	}
}

func (s *script) newTable(st *command.CreateTable) *ir.Table {
	t := &ir.Table{Table: table.Table{Name: st.Name.Text, Fields: st.Fields}}
	if st.Format != nil {
		t.Format = s.format(*st.Format, st.Format.Key())
	}
	if st.Location != nil {
		s.locate(t, *st.Location)
	}
	given := map[string]bool{}
	for _, option := range st.Options {
		if given[option.Name.Key()] {
			panic(option.Name.Errorf("option %q is given twice", option.Name.Text))
		}
		given[option.Name.Key()] = true
		setOption(t, option.Name, option.Name.Key(), option.Value.Text)
	}
	if len(t.Fields) == 0 {
		if st.Location == nil {
			panic(st.Name.Errorf("table %q needs columns, or a LOCATION to read them from", t.Name))
		}
		s.infer(t, *st.Location)
	}
	if st.PartitionedBy != nil {
		partition(t, st.PartitionedBy)
	}
	s.Tables = append(s.Tables, t)
	return t
}

// fileTable returns the table for files that a query names in place.
func (s *script) fileTable(st *command.CreateTable) *ir.Table {
	key := st.Location.Text
	if st.Format != nil {
		key += fmt.Sprintf("\x00%s %v", st.Format.Key(), st.Fields)
	}
	for _, option := range st.Options {
		key += fmt.Sprintf(" %q %q", option.Name.Key(), option.Value.Text)
	}
	if s.files[key] == nil {
		s.files[key] = s.newTable(st)
	}
	return s.files[key]
}
