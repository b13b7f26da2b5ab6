package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// numberKeys has the chosen probes of a pipeline give a number in place of the group keys
// that their tables hold. It returns the new keys, and the steps that bring back the old.
func (l *lowerer) numberKeys(p pipeline, keys []*ir.Column) (_ []*ir.Column, recalls []ir.Step) {
	for _, step := range p.Steps {
		probe, ok := step.(*ir.Probe)
		if !ok || !l.numbers[probe] || probe.Table.Buckets != nil {
			continue
		}
		of := slices.DeleteFunc(ir.SetOf(keys...).Select(probe.Table.Cols), ir.HasTwins)
		if len(of) == 0 {
			continue
		}
		probe.Numbering = &ir.Numbering{Table: probe.Table, Number: l.program.Query.Columns.New(probe.Table.Name()+" number", ir.Integer), Of: of}
		keys = append(ir.SetOf(keys...).Minus(ir.SetOf(of...)).Select(keys), probe.Numbering.Number)
		recalls = append(recalls, &ir.Recall{Numbering: probe.Numbering})
	}
	return keys, recalls
}
