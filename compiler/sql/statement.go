package sql

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/command"
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
)

// vacate reports whether a CREATE statement is to take effect, and fails if its name is taken.
func (s *script) vacate(name lex.Token, how command.Existing) bool {
	if s.lookup(name, s.declarations).exists() && how == command.Keep {
		return false
	}
	s.checkFree(name, how == command.Replace)
	return true
}

func (d *declaration) exists() bool { return d != nil && d.dropped == "" }

// qualifier returns the name that qualifies the columns: the declared one without its schema.
func (d *declaration) qualifier() string { return d.name[strings.LastIndexByte(d.name, '.')+1:] }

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
