package compiler

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/rddc/rddc/codegen"
	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/dsl"
	"github.com/rddc/rddc/compiler/lower"
	"github.com/rddc/rddc/ir"
)

// A Package is a Go package whose SQL and jobs have been compiled.
type Package struct {
	Name   string
	Source []byte // of its generated file; nil if it needs none

	unit     *Unit
	dataflow *ir.Dataflow
}

// WithGoFuncs is a catalog that lets SQL call the functions of a package.
type WithGoFuncs struct {
	Catalog
	*dsl.Package
}

// CompilePackage compiles a Go package of the given name, and its SQL files.
//
// SQL may call Go functions, and Go may name SQL queries. So the SQL is bound first,
// which needs only signatures. Its API then lets the package be checked in full.
func CompilePackage(name string, source *dsl.Package, files []File, catalog Catalog) (*Package, error) {
	unit, err := Compile(files, WithGoFuncs{catalog, source}, "")
	if err != nil {
		return nil, err
	}
	if len(files) > 0 || source.HasJobs() {
		if err := source.CheckPredeclared(); err != nil {
			return nil, err
		}
	}
	target := codegen.Package{Name: name, Taken: source.Declared(), Tables: unit.Tables}
	if err := checkNames(unit.Programs, target); err != nil {
		return nil, err
	}
	datasets := map[string]*ir.Query{}
	for _, program := range unit.Programs {
		if q := program.Query; q.Mode == ir.Dataset {
			q.Inputs, datasets[codegen.FuncName(q)] = inputsOf(program, unit.Tables), q
			target.Datasets = append(target.Datasets, plainCall(q))
		} else {
			target.Programs = append(target.Programs, program)
		}
	}
	p := &Package{Name: name, unit: unit}
	if len(files) > 0 {
		if p.Source, err = generate(target); err != nil {
			return nil, err
		}
	}
	if !source.HasJobs() {
		return p, nil
	}
	if p.dataflow, err = source.Compile(p.Source, datasets); err != nil || len(p.dataflow.Jobs) == 0 {
		return p, err
	}
	for _, kernel := range p.dataflow.Kernels {
		if kernel.Query != nil {
			kernel.Query.Program = lower.Call(kernel.Query)
		}
	}
	target.Dataflow, target.Identifiers = p.dataflow, source.Identifiers()
	p.Source, err = generate(target)
	return p, err
}

func generate(target codegen.Package) (source []byte, err error) {
	err = guard("generating Go", func() (err error) {
		source, err = target.Generate()
		return err
	})
	return source, err
}

// inputsOf returns the tables that a :dataset query takes as datasets.
func inputsOf(program *ir.Program, tables []*ir.Table) []*ir.Table {
	scanned := program.Tables()
	return slices.DeleteFunc(slices.Clone(tables), func(t *ir.Table) bool {
		return t.Location != "" || t.Derived != nil || !slices.Contains(scanned, t)
	})
}

// plainCall returns the call of a :dataset query that has nothing fused with it.
func plainCall(q *ir.Query) *ir.QueryCall {
	call := &ir.QueryCall{Query: q, Params: 1 + len(q.Inputs)}
	for i := range q.Inputs {
		record := q.Columns.New("record", ir.Opaque)
		call.Inputs = append(call.Inputs, &ir.Chain{Dataset: ir.Arg{Index: 1 + i}, In: record, Out: record})
	}
	call.Program = lower.Call(call)
	return call
}

// checkNames reports the queries that cannot become functions of the package.
func checkNames(programs []*ir.Program, target codegen.Package) error {
	var problems diag.List
	for _, program := range programs {
		switch q := program.Query; {
		case q.Analyze:
			problems = append(problems, problemAt(q, "EXPLAIN ANALYZE cannot become a function", "give the file to rddc run"))
		case q.Name == "":
			problems = append(problems, problemAt(q, "this query has no name, so it cannot become a function",
				`put a line such as "-- name: MyQuery :many" above it`))
		case !token.IsExported(codegen.FuncName(q)):
			problems = append(problems, problemAt(q, fmt.Sprintf("%s cannot name an exported function", q.Name), "start the name with a letter"))
		case slices.Contains(target.Taken, codegen.FuncName(q)):
			problems = append(problems, problemAt(q, fmt.Sprintf("package %s already declares %s", target.Name, codegen.FuncName(q)), "rename the query"))
		}
	}
	return problems.Err()
}

func problemAt(q *ir.Query, message, hint string) *diag.Diagnostic {
	firstLine, _, _ := strings.Cut(q.Text, "\n")
	return &diag.Diagnostic{
		File: q.Origin.File, Line: q.Origin.Line, Column: q.Origin.Column, Message: message, Hint: hint,
		Source: strings.Repeat(" ", q.Origin.Column-1) + firstLine,
	}
}

// Explain returns the plan of each query, and the kernels of each job.
func (p *Package) Explain() string {
	var texts []string
	if len(p.unit.Programs) > 0 {
		texts = append(texts, p.unit.Explain())
	}
	if p.dataflow == nil {
		return strings.Join(texts, "\n")
	}
	for _, kernel := range p.dataflow.Kernels {
		texts = append(texts, fmt.Sprintf("== %s at %s\n%s", kernel.Title, kernel.Origin, ir.FormatKernel(kernel)))
		if kernel.Query != nil {
			texts = append(texts, ir.FormatStages(kernel.Query.Program)...)
		}
	}
	return strings.Join(texts, "\n")
}
