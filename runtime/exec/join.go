package exec

import (
	"sync/atomic"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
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

// NewJoin returns the join table of what the stages write, each with a Writer.
func NewJoin[R any](keys JoinKeys[R], stages ...Stage) *Join {
	return newJoin(newSide(*(*JoinKeys[AnyRow])(unsafe.Pointer(&keys)), emptyOf[R](), stages))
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
	j.aligned = b.aligned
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

func (j *Join) precede(stage *dag.RDD) {
	if !j.heavyProbes && (len(stage.Narrow) == 0 || !stage.Narrow[0].IsLight()) { // a recursion has no source
		j.heavyProbes = true
	}
	stage.Narrow = append(stage.Narrow, j.tables)
}

// Table returns the join table, to a task whose stage depends on it.
func (j *Join) Table(t *Task) *JoinTable { return j.table(t.attempt, t.partition) }

func (j *Join) table(t *dag.Task, bucket int) *JoinTable {
	if !j.aligned() {
		return get(t, j.tables, 0).(*JoinTable).usedBy(t)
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
	return table.(*JoinTable).usedBy(t)
}
