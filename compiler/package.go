package compiler

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/rddc/rddc/codegen"
	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/ir"
)

// Package returns a file of typed functions for the Go package of the given name,
// in which the taken names are declared already.
func (u *Unit) Package(name string, taken []string) (source []byte, err error) {
	var problems diag.List
	for _, program := range u.Programs {
		switch q := program.Query; {
		case q.Name == "":
			problems = append(problems, problemAt(q, "this query has no name, so it cannot become a function",
				`put a line such as "-- name: MyQuery :many" above it`))
		case !token.IsExported(codegen.FuncName(q)):
			problems = append(problems, problemAt(q, fmt.Sprintf("%s cannot name an exported function", q.Name), "start the name with a letter"))
		case slices.Contains(taken, codegen.FuncName(q)):
			problems = append(problems, problemAt(q, fmt.Sprintf("package %s already declares %s", name, codegen.FuncName(q)), "rename the query"))
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	err = guard("generating Go", func() (err error) {
		source, err = codegen.Package(name, taken, u.Tables, u.Programs)
		return err
	})
	return source, err
}

func problemAt(q *ir.Query, message, hint string) *diag.Diagnostic {
	firstLine, _, _ := strings.Cut(q.Text, "\n")
	return &diag.Diagnostic{
		File: q.Origin.File, Line: q.Origin.Line, Column: q.Origin.Column, Message: message, Hint: hint,
		Source: strings.Repeat(" ", q.Origin.Column-1) + firstLine,
	}
}
