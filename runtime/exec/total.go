package exec

import "github.com/rddc/rddc/runtime/dag"

// NewTotal returns the one row of an aggregate without keys. Each task of the stages
// writes a partial row with a Writer, and merge adds those to a zero row in order.
func NewTotal[R any](merge func(into, partial *R), stages ...Stage) Rows[R] {
	input := written(stages)
	return Rows[R]{&dag.RDD{
		Name:       "merge " + input.Name,
		Wide:       []*dag.RDD{input},
		Partitions: onePartition,
		Compute: func(t *dag.Task, _ int) (_ any, err error) {
			defer catch(&err)
			total := make([]R, 1)
			for _, output := range t.Outputs(input) {
				for partials := readerOf[R](output); partials.Next(); {
					for i := range partials.Rows {
						merge(&total[0], &partials.Rows[i])
					}
				}
			}
			return chunkList{arrayOf(total)}, nil
		},
	}}
}
