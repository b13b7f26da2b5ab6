package compiler

import (
	"github.com/rddc/rddc/compiler/sql"
	"github.com/rddc/rddc/ir"
)

// A Session compiles a script one statement at a time, each once those before it have run.
type Session struct{ *sql.Session }

// NewSession returns a session in which nothing is declared.
func NewSession() Session { return Session{sql.NewSession()} }

// Run plans one statement and calls run with it. What it declares stands only if that succeeds.
func (s Session) Run(st sql.Statement, catalog Catalog, run func(*Unit) error) (err error) {
	script, err := s.Bind(st, catalog)
	if err != nil {
		return err
	}
	defer func() { s.End(err == nil) }()
	unit, err := planScript(script, catalog, "")
	if err != nil {
		return err
	}
	return run(unit)
}

// FunctionNames returns the names of SQL's functions, in order.
func FunctionNames() []string { return ir.FunctionNames() }
