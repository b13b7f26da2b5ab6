package ir

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/runtime/output"
	"github.com/rddc/rddc/runtime/table"
)

// A Write is where the rows of a COPY or an INSERT go. Its fields are the query's outputs.
type Write struct {
	output.Target
	Into *Table // of an INSERT

	// The fields and options as a reader has them, before dates were spelled as text.
	Declared        []table.Field
	DeclaredOptions table.Options

	// Each of these is a constant or a parameter.
	Path   Expr   // nil for an INSERT into a table
	Values []Expr // of Static
}

// String describes the write in a line.
func (w *Write) String() string {
	p := new(printer)
	text := [...]string{output.Replace: "write", output.Overwrite: "overwrite", output.OverwritePartitions: "overwrite partitions of", output.Append: "append to"}[w.Mode]
	if w.Into != nil {
		text += " " + w.Into.Name
	} else {
		text += " " + p.expr(w.Path)
	}
	var levels []string
	for i, static := range w.Static {
		levels = append(levels, static.Name+" = "+p.expr(w.Values[i]))
	}
	for _, i := range w.Keys() {
		levels = append(levels, w.Fields[i].Name)
	}
	if text += " as " + w.Format.Name(); levels != nil {
		text += fmt.Sprintf(", partitioned by %s", strings.Join(levels, ", "))
	}
	return text
}
