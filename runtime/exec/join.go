package exec

import (
	"sync/atomic"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
)

// JoinKeys say how a join table's rows are indexed.
type JoinKeys[R any] struct {
	// Key returns the row's key, or a hash of it, and false if the key is NULL and
	// can match nothing. A join that tries every row gives all the same key.
	Key func(*R) (int64, bool)

	// Parts are the columns of a composite key that scans sieve by.
	Parts []func(*R) int64
}

// A Join is the exchange that broadcasts a join table.
type Join[R any] struct{ rdd *dag.RDD }

// A JoinTable holds one side of a join.
type JoinTable[R any] struct {
	*hash.Index
	Rows    []R // from 1; row 0 is what an outer join reads for no match
	Parts   []*hash.KeySet
	HasNull bool // some key is NULL

	flags []atomic.Uint32
}

// NewJoin returns the join table of what the stages write, each with a Writer.
func NewJoin[R any](keys JoinKeys[R], stages ...Stage) Join[R] {
	input := written(stages)
	// The flags belong to the exchange and outlive a lost table, whose rows are numbered
	// the same when it is rebuilt. All attempts share them: each sets only flags that the
	// one which commits sets too.
	var flags []atomic.Uint32
	return Join[R]{&dag.RDD{
		Name: "index " + input.Name,
		Wide: []*dag.RDD{input},
		Partitions: func(job *dag.Job) (int, error) {
			_, n := chunksOf[R](job.Outputs(input)...)
			flags = make([]atomic.Uint32, n/32+1)
			return 1, nil
		},
		Compute: func(t *dag.Task, _ int) (_ any, err error) {
			defer catch(&err)
			table := keys.index(chunksOf[R](t.Outputs(input)...))
			table.flags = flags
			return table, nil
		},
	}}
}

func (k JoinKeys[R]) index(chunks [][]R, n int) *JoinTable[R] {
	t := &JoinTable[R]{Rows: mem.Make[R](n + 1)[:1]}
	for _, chunk := range chunks {
		t.Rows = append(t.Rows, chunk...)
	}
	// Rows with a NULL key move to the end, where the index does not reach.
	rows, keys := t.Rows[1:], mem.Make[int64](n)[:0]
	for i := range rows {
		if key, ok := k.Key(&rows[i]); ok {
			if i != len(keys) {
				rows[i], rows[len(keys)] = rows[len(keys)], rows[i]
			}
			keys = append(keys, key)
		}
	}
	t.Index, t.HasNull = hash.NewIndex(keys), len(keys) < n
	for _, part := range k.Parts {
		for i := range keys {
			keys[i] = part(&rows[i])
		}
		t.Parts = append(t.Parts, hash.NewKeySet(keys))
	}
	return t
}

func (j Join[R]) lineage() *dag.RDD { return j.rdd }

// Table returns the join table, to a task whose stage depends on it.
func (j Join[R]) Table(t *Task) *JoinTable[R] { return t.attempt.Outputs(j.rdd)[0].(*JoinTable[R]) }

// All returns the first row of a table without keys. A loop over a long one is slow
// enough that the task should first see whether it is still wanted.
func (t *JoinTable[R]) All(task *Task) uint32 {
	if len(t.Rows) > column.Window {
		task.Poll()
	}
	return uint32(min(1, len(t.Rows)-1))
}

// Flag records that a row has found a partner, and reports whether it is the first.
func (t *JoinTable[R]) Flag(row uint32) bool {
	word, bit := &t.flags[row/32], uint32(1)<<(row%32)
	return word.Load()&bit == 0 && word.Or(bit)&bit == 0
}

// How many rows of a join table one task reads back.
const readBackRows = 1 << 16

// ReadBack is the source of the rows that were flagged, or of the others. Its stage
// must depend on all stages that flag them.
//
// It is not a method, because Go compiles every method for every row type.
func ReadBack[R any](j Join[R], flagged bool) Source {
	return Source{&dag.RDD{
		Name: "read " + j.rdd.Name,
		Wide: []*dag.RDD{j.rdd},
		Partitions: func(job *dag.Job) (int, error) {
			return len(job.Outputs(j.rdd)[0].(*JoinTable[R]).Rows)/readBackRows + 1, nil
		},
		Compute: func(t *dag.Task, partition int) (any, error) {
			table := t.Outputs(j.rdd)[0].(*JoinTable[R])
			start, end := max(1, partition*readBackRows), min(len(table.Rows), (partition+1)*readBackRows)
			rows := mem.Make[R](end - start)[:0]
			for row := start; row < end; row++ {
				if (table.flags[row/32].Load()>>(row%32)&1 == 1) == flagged {
					rows = append(rows, table.Rows[row])
				}
			}
			return split(rows), nil
		},
	}}
}
