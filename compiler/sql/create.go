package sql

import (
	"fmt"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/table"
)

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
