// Package compiler runs the phases, from SQL text to Go text. It works in memory:
// what it knows of the world comes through a Catalog.
package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/lower"
	"github.com/rddc/rddc/compiler/opt"
	"github.com/rddc/rddc/compiler/sql"
	"github.com/rddc/rddc/ir"
)

// A File is one file of a script.
type File = sql.File

// A Catalog tells the compiler about tables.
type Catalog interface {
	sql.Catalog
	// Stats returns hints for planning, or nil.
	Stats(*ir.Table) *ir.TableStats
}

// A Unit is a script whose queries have been planned.
type Unit struct {
	Tables   []*ir.Table
	Programs []*ir.Program
	Uncached []*ir.Table // those of Tables that an UNCACHE TABLE ends

	// S3 links its client into the job, even if the script names no location there.
	S3 bool
	// Services are linked too. See job.Service.
	Services []string
	// Counts has every loop count the rows of each of its steps.
	Counts bool
}

// Compile plans a script. If only is not empty it checks all statements, but plans
// just the query of that name. Errors in the SQL come as a diag.List.
func Compile(files []File, catalog Catalog, only string) (*Unit, error) {
	script, err := sql.Bind(files, catalog)
	if err != nil {
		return nil, err
	}
	return planScript(script, catalog, only)
}

func planScript(script *ir.Script, catalog Catalog, only string) (*Unit, error) {
	for _, t := range script.Tables {
		t.Analyse = statsOf(t, catalog)
	}
	unit := &Unit{}
	for _, q := range script.Queries {
		if only != "" && !strings.EqualFold(q.Name, only) {
			continue
		}
		program, err := plan(q)
		if err == nil && q.Explain {
			program, err = explained(program)
		}
		if err != nil {
			return nil, err
		}
		unit.Programs = append(unit.Programs, program)
	}
	if only == "" {
		unit.Tables, unit.Uncached = script.Tables, script.Uncached
		return unit, derive(script.Tables)
	}
	if len(unit.Programs) == 0 {
		return nil, noSuchQuery(script, only)
	}
	unit.Tables = slices.DeleteFunc(script.Tables, func(t *ir.Table) bool { return t.Derived != nil && t.Derived.Program == nil })
	return unit, nil
}

// plan plans a query, after the cached queries that it reads. It verifies after every
// rule. That costs little, and turns a fault in a rule into a message where it could
// have been a wrong answer.
func plan(q *ir.Query) (program *ir.Program, err error) {
	if err := derive(q.Tables); err != nil {
		return nil, err
	}
	err = guard(q.Origin.String(), func() (err error) {
		opt.Optimise(q, func(rule string) {
			if invalid := ir.Verify(q.Plan); invalid != nil && err == nil {
				err = fmt.Errorf("after the rule %q: %w", rule, invalid)
			}
		})
		if err == nil {
			program = lower.Query(q)
		}
		return err
	})
	return program, err
}

func noSuchQuery(script *ir.Script, name string) error {
	var names []string
	for _, q := range script.Queries {
		if q.Name != "" {
			names = append(names, q.Name)
		}
	}
	if len(names) == 0 {
		return fmt.Errorf(`the script has no query named %q; name one with a line "-- name: %[1]s :many" above it`, name)
	}
	return fmt.Errorf("the script has no query named %q; it has %s", name, strings.Join(names, ", "))
}

// guard reports an error or a panic of a phase that is given only valid input.
func guard(where string, phase func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%v", p)
		}
		if err != nil {
			err = fmt.Errorf("%s: internal error in rddc, not in your SQL: %w", where, err)
		}
	}()
	return phase()
}

// TableNames returns the names of the tables.
func (u *Unit) TableNames() (names []string) {
	for _, t := range u.Tables {
		names = append(names, t.Name)
	}
	return names
}

// ParamNames returns the names of the parameters of each query.
func (u *Unit) ParamNames() (names []string) {
	for _, program := range u.Programs {
		for _, p := range program.Query.Params {
			names = append(names, p.Name)
		}
	}
	return names
}

// Listed returns the result of a script of one query, if that is known without running it.
func (u *Unit) Listed() (columns []string, rows [][]*string) {
	if len(u.Programs) != 1 {
		return nil, nil
	}
	for _, output := range u.Programs[0].Query.Outputs {
		columns = append(columns, output.Name)
	}
	return columns, u.Programs[0].Query.Listed
}

// Explain returns the plan and the stages of each query, the cached ones first.
func (u *Unit) Explain() string {
	var texts []string
	explain := func(title string, program *ir.Program) {
		heading := strings.TrimSpace("== "+title) + " at " + program.Query.Origin.String() + "\n"
		texts = slices.Concat(texts, []string{heading, ir.FormatPlan(program.Query.Plan)}, ir.FormatStages(program))
		if w := program.Query.Write; w != nil {
			texts = append(texts, w.String()+"\n")
		}
	}
	for _, t := range u.Tables {
		if t.Derived != nil && t.First == nil {
			explain("cached table "+t.Name, t.Derived.Program)
		}
	}
	for _, program := range u.Programs {
		explain(program.Query.Name, program)
	}
	return strings.Join(texts, "\n")
}
