package exec

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/syncmap"
)

// A Join is the exchange of a join table: one for all tasks that probe it or, if both
// sides lie in the same buckets, one for each bucket.
type Join struct {
	*side
	tables  *dag.RDD    // of *JoinTable
	aligned func() bool // whether it has a partition for each bucket
	kept    bool        // they are read by other tasks than those that build them

	flags *joinFlags
	open  syncmap.Map `travel:"-"` // the table of each bucket of an attempt, which several of its stages may want
}

// Indexed returns the rows of a join table, from 1. Row 0 is what an outer join reads for no match.
func Indexed[R any](x *JoinTable) []R { return rowsOf[R](x.rows) }

// NewJoin returns the join table of what the stages write, each with a Writer.
func NewJoin[R any](keys JoinKeys[R], stages ...Stage) *Join {
	return newJoin(newSide(*(*JoinKeys[AnyRow])(unsafe.Pointer(&keys)), arrayOf[R](nil), stages))
}

func newJoin(s *side) *Join {
	j := &Join{side: s, aligned: never, flags: new(joinFlags)}
	j.tables = dag.Stored(s.indexing(s.input, func(x *JoinTable) { j.attachFlags(x, 0) }))
	return j
}

func (j *Join) attachFlags(x *JoinTable, partition int) *JoinTable {
	x.flags = j.flags.of(partition, x.rows.len())
	return x
}

// Within says that the stage which writes the table, and all that use it, read tables in
// these buckets, and that rows can match only within one. Each task then indexes its own.
func (j *Join) Within(b Alignment) {
	broadcast := j.tables
	j.aligned = func() bool { return b.aligned() } // a cluster cannot send the method value of an interface
	j.tables = dag.Choose(broadcast.Name, []*dag.RDD{j.input}, func(p *dag.Planner) *dag.RDD {
		if !b.aligned() {
			return broadcast
		}
		p.Note("no shuffle, since both sides are in the same %d buckets", p.Plan(j.input))
		if j.kept {
			return dag.Stored(mapPartitions(broadcast.Name, j.input, func(t *dag.Task, bucket int, rows any) any {
				return j.attachFlags(j.index(t, chunksOf(rows)), bucket)
			}))
		}
		makeTransient(j.stages)
		return mapPartitions(broadcast.Name, j.input, func(t *dag.Task, _ int, rows any) any {
			x := j.indexFor(t, chunksOf(rows))
			x.flags = mem.MakeIn[atomic.Uint32](t.Memory(), x.rows.len()/32+1)
			return x
		})
	})
}

func (j *Join) precede(stage *dag.RDD) { stage.Narrow = append(stage.Narrow, j.tables) }

// Table returns the join table, to a task whose stage depends on it.
func (j *Join) Table(t *Task) *JoinTable { return j.table(t.attempt, t.partition) }

func (j *Join) table(t *dag.Task, bucket int) *JoinTable {
	if !j.aligned() {
		return get(t, j.tables, 0).(*JoinTable)
	}
	type use struct {
		attempt *dag.Task
		bucket  int
	}
	table, ok := j.open.Load(use{t, bucket})
	if !ok {
		table = get(t, j.tables, bucket)
		j.open.Store(use{t, bucket}, table)
		t.Defer(func() { j.open.Delete(use{t, bucket}) })
	}
	return table.(*JoinTable)
}

// How many rows of a broadcast table one task reads back.
const readBackRows = 1 << 16

// Unmatched is ReadBack of the rows without a flag, after stages that also write rows.
func (j *Join) Unmatched(flagging ...Stage) Source {
	j.kept = true
	return j.ReadBack(false, flagging...)
}

// ReadBack is the source of the rows that the stages have flagged, or of the others.
func (j *Join) ReadBack(flagged bool, flagging ...Stage) Source {
	name, probes := "read "+j.tables.Name, written(flagging)
	return Source{bucketed: j.aligned, rdd: dag.Choose(name, []*dag.RDD{probes}, func(p *dag.Planner) *dag.RDD {
		if p.Plan(j.tables); j.aligned() && !j.kept {
			return mapPartitions(name, probes, func(t *dag.Task, bucket int, _ any) any {
				x := j.table(t, bucket)
				return x.readBack(x.flags, 1, x.rows.len(), flagged, t.Memory())
			})
		}
		for _, stage := range flagging {
			p.Run(stage.rdd)
		}
		if j.aligned() {
			return mapPartitions(name, j.tables, func(t *dag.Task, _ int, table any) any {
				x := table.(*JoinTable)
				return x.readBack(x.flags, 1, x.rows.len(), flagged, t.Memory())
			})
		}
		rows := p.Run(mapPartitions(name, j.tables, func(_ *dag.Task, _ int, table any) any { return table.(*JoinTable).rows.len() }))[0].(int)
		flags := j.flags.of(0, rows) // on a cluster, a table has only those of its own worker
		return &dag.RDD{
			Name: name, Narrow: []*dag.RDD{j.tables},
			Partitions: func(*dag.Job) (int, error) { return rows/readBackRows + 1, nil },
			Compute: func(t *dag.Task, part int) (any, error) {
				return get(t, j.tables, 0).(*JoinTable).readBack(flags, max(1, part*readBackRows), min(rows, (part+1)*readBackRows), flagged, t.Memory()), nil
			},
		}
	})}
}

func (x *JoinTable) readBack(flags []atomic.Uint32, start, end int, flagged bool, memory *mem.Arena) (partition any) {
	moves := mem.MakeIn[hash.Move](memory, max(0, end-start))[:0]
	for w := start / 32; w*32 < end; w++ {
		word := flags[w].Load()
		if !flagged {
			word = ^word
		}
		for ; word != 0; word &= word - 1 {
			if row := w*32 + bits.TrailingZeros32(word); start <= row && row < end {
				moves = append(moves, hash.Move{To: uint32(len(moves)), From: uint32(row)})
			}
		}
	}
	rows := x.rows.makeIn(memory, len(moves))
	rows.move(moves, x.rows)
	return chunkList{rows}
}
