package sql

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/ir"
)

// alignByName gives both sides of a UNION BY NAME all the columns of either, in one
// order. A side that lacks a column gets NULLs.
func (b *binder) alignByName(left, right *operand) {
	var all []ir.Output
	positions := map[string]int{}
	for _, side := range []*operand{left, right} {
		seen := map[string]bool{}
		for _, out := range side.outputs {
			key := strings.ToLower(out.Name)
			if seen[key] {
				panic(side.at.Errorf("UNION BY NAME cannot take two columns named %q", out.Name).WithHint("rename one with AS"))
			}
			seen[key] = true
			if _, ok := positions[key]; !ok {
				positions[key], all = len(all), append(all, ir.Output{Name: out.Name})
			}
		}
	}
	for _, side := range []*operand{left, right} {
		outputs := slices.Clone(all)
		for _, out := range side.outputs {
			outputs[positions[strings.ToLower(out.Name)]].Column = out.Column
		}
		var padding []ir.Def
		for i, out := range outputs {
			if out.Column == nil {
				outputs[i].Column = b.columns.New(out.Name, ir.Unknown)
				padding = append(padding, ir.Def{Column: outputs[i].Column, Expr: ir.Null(ir.Unknown)})
			}
		}
		side.relation = relation{ir.Extend(side.plan, padding...), outputs}
	}
}
