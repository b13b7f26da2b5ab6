package exec

import (
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
)

// NewTotal returns the one row of an aggregate without keys. Each task of the stages
// writes a partial row with a Writer, and merge adds those to a zero row in order.
func NewTotal[R any](merge func(into, partial *R), stages ...Stage) Rows[R] {
	return Rows[R]{rdd: newTotal(*(*func(into, partial *AnyRow))(unsafe.Pointer(&merge)), emptyOf[R](), stages), kit: stages[0].kit}
}

func newTotal(merge func(into, partial *AnyRow), empty array, stages []Stage) *dag.RDD {
	input := written(stages)
	if isWhole(stages) {
		return input // the one partial row is the total
	}
	return &dag.RDD{
		Name:       "merge " + input.Name,
		Wide:       []*dag.RDD{input},
		Partitions: onePartition,
		Compute: func(t *dag.Task, _ int) (_ any, err error) {
			defer catch(&err)
			total := empty.make(1)
			for _, chunk := range chunksOf(t.Outputs(input)...) {
				partials := strideOf(chunk.load())
				for i := range chunk.len() {
					merge(strideOf(total).at(0), partials.at(i))
				}
			}
			return chunkList{total}, nil
		},
	}
}
