package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// numberKeys has the chosen probes of a pipeline give a number in place of the group keys
// that their tables hold. It returns the new keys, and the steps that bring back the old.
func (l *lowerer) numberKeys(p pipeline, keys []*ir.Column) (_ []*ir.Column, recalls []ir.Step) {
	for _, step := range p.Steps {
		var n *ir.Numbering
		switch step := step.(type) {
		case *ir.Probe:
			n = l.number(step, keys)
		case *ir.Recall: // of an aggregate below, whose number serves again
			if ir.SetOf(step.Of...).Within(ir.SetOf(keys...)) {
				n = step.Numbering
			}
		}
		if n != nil {
			keys = append(ir.SetOf(keys...).Minus(ir.SetOf(n.Of...)).Select(keys), n.Number)
			recalls = append(recalls, &ir.Recall{Numbering: n})
		}
	}
	return keys, recalls
}

// number returns nil if the probe is to give none.
func (l *lowerer) number(probe *ir.Probe, keys []*ir.Column) *ir.Numbering {
	of := slices.DeleteFunc(ir.SetOf(keys...).Select(probe.Table.Cols), ir.HasTwins)
	if l.numbers[probe] && probe.Table.Buckets == nil && len(of) > 0 {
		probe.Numbering = &ir.Numbering{Table: probe.Table, Number: l.program.Query.Columns.New(probe.Table.Name()+" number", ir.Integer), Of: of}
	}
	return probe.Numbering
}
