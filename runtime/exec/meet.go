package exec

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hash"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/syncmap"
)

// JoinKind says which rows a meeting gives.
type JoinKind uint8

// The kinds of join that can be planned while a job runs.
const (
	Inner JoinKind = iota // each pair that matches
	Left                  // also left rows with no match, paired with right row 0
	Semi                  // the left rows with a match
	Anti                  // the left rows with none
)

// A Side is the exchange of one input of a meeting.
type Side struct {
	*side
	sieves atomic.Pointer[Sieves] // once all its rows are known
	given  syncmap.Map            `travel:"-"` // the Sieves that each task of the other side got
}

// NewSide returns what the stages write, each with a Writer.
func NewSide[R any](keys JoinKeys[R], stages ...Stage) *Side {
	s := &Side{side: newSide(*(*JoinKeys[AnyRow])(unsafe.Pointer(&keys)), emptyOf[R](), stages)}
	s.sieves.Store(&Sieves{Parts: make([]*hash.KeySet, len(keys.Parts))})
	return s
}

// Table returns the side's keys, if they were known when the task first ran. So a task
// that runs again writes what it did before.
func (s *Side) Table(t *Task) *Sieves {
	type task struct {
		stage     *dag.RDD
		partition int
	}
	sieves, _ := s.given.LoadOrStore(task{t.stage, t.partition}, s.sieves.Load())
	return sieves.(*Sieves)
}

// A Meeting is a join that the compiler has left open, because it cannot tell which
// side is the smaller, or whether either is small.
type Meeting[L, R any] struct {
	Kind JoinKind

	// Matches is what two rows with the same key must also satisfy. It may be nil.
	Matches func(*L, *R) bool

	// LeftFirst says that the left side is likely the smaller.
	LeftFirst bool
	// The other is not likely to have fewer rows than this.
	AtLeast int
}

// The two sides of a meeting.
const (
	left = iota
	right
)

var sideNames = [...]string{left: "left", right: "right"}

type meeting struct {
	kind    JoinKind
	sides   [2]*Side
	matches func(left, right array, pair Pair) bool
	first   int
	atLeast int
	static  bool
}

// Meet is the source of the pairs of a join. See [ReadPairs].
func Meet[L, R any](run *Run, how Meeting[L, R], l, r *Side) Source {
	m := &meeting{kind: how.Kind, sides: [...]*Side{l, r}, first: right, atLeast: how.AtLeast, static: run.Static}
	l.heavyProbes, r.heavyProbes = !r.input.IsLight(), !l.input.IsLight()
	if how.LeftFirst {
		m.first = left
	}
	if how.Matches != nil {
		m.matches = func(l, r array, pair Pair) bool {
			return how.Matches(&rowsOf[L](l)[pair.Left], &rowsOf[R](r)[pair.Right])
		}
	}
	return Source{rdd: dag.Choose("meet "+l.input.Name+" "+r.input.Name, []*dag.RDD{l.input, r.input}, m.plan)}
}

var (
	// Indexing this many rows costs too little to look at the other side first.
	fewRows = 1 << 17

	// A hash table of more rows is cut into parts that fit the cache. Dense keys need none.
	broadcastRows = 1 << 23
)

// plan runs the likely smaller side first, and by its keys sieves the other. If a sample
// shows it to be large, it samples the other side too, and goes on with the smaller.
func (m *meeting) plan(p *dag.Planner) *dag.RDD {
	inputs := [...]*dag.RDD{m.sides[left].input, m.sides[right].input}
	project := func(side int) (rows, bytes int) {
		var sample []any
		partitions := p.Plan(inputs[side])
		sample, inputs[side] = p.Sample(inputs[side], max(2, min(partitions/8, sampledTasks)))
		chunks, n := chunksOf(sample...), max(1, len(sample))
		return countRows(chunks) * partitions / n, needs(chunks, bytesPerKey) * partitions / n
	}
	small, space := m.first, spill.In(p.Context())
	if !m.static {
		rows, bytes := project(small)
		if rows > max(fewRows, m.atLeast) {
			if others, theirs := project(1 - small); others < rows {
				p.Note("the %s side looks smaller after all, with about %d rows against %d", sideNames[1-small], others, rows)
				small, bytes = 1-small, theirs
			}
		}
		if !space.Holds(bytes) {
			return m.partition(p, inputs)
		}
	}
	count := func(side int) int { return countRows(chunksOf(p.Run(inputs[side])...)) }
	rows := count(small)
	mayIndex := func(side int) bool {
		return (side == right || m.kind == Inner) && (m.static || space.Holds(needs(chunksOf(p.Run(inputs[side])...), bytesPerKey)))
	}
	if mayIndex(small) && (rows <= broadcastRows || m.static) {
		return m.broadcast(p, inputs, small)
	}
	if !space.Holds(rows * bytesPerKey) {
		return m.partition(p, inputs)
	}
	sieves := p.Run(m.sides[small].sieving(inputs[small]))[0].(*Sieves)
	m.sides[small].sieves.Store(sieves)
	if mayIndex(small) && sieves.Keys.Exact() && rows <= hash.MaxRows {
		return m.broadcast(p, inputs, small)
	}
	if other := 1 - small; count(other) <= min(2*rows+fewRows, broadcastRows) && mayIndex(other) {
		return m.broadcast(p, inputs, other)
	}
	return m.partition(p, inputs)
}

// sieving returns the RDD whose one partition is the Sieves of the input.
func (s *side) sieving(input *dag.RDD) *dag.RDD {
	return &dag.RDD{
		Name: "keys " + input.Name, Wide: []*dag.RDD{input}, Partitions: onePartition,
		Compute: func(t *dag.Task, _ int) (any, error) {
			chunks := chunksOf(t.Outputs(input)...)
			scratch := mem.Make[int64](countRows(chunks))
			return &Sieves{Keys: keySet(t.Fork, chunks, s.anyKeys, scratch), Parts: s.partSets(t.Fork, chunks, scratch)}, nil
		},
	}
}

// broadcast indexes one side. Each task of the other goes straight on to probe it.
func (m *meeting) broadcast(p *dag.Planner, inputs [2]*dag.RDD, indexed int) *dag.RDD {
	stored, streamed := m.sides[indexed], m.sides[1-indexed]
	table := dag.Stored(stored.indexing(inputs[indexed], func(*JoinTable) {}))
	p.Plan(table)
	stored.sieves.Store(p.Run(mapPartitions("keys "+stored.input.Name, table, func(_ *dag.Task, _ int, x any) any {
		return &Sieves{x.(*JoinTable).Keys, x.(*JoinTable).Parts}
	}))[0].(*Sieves))
	p.Note("broadcast the %d rows of the %s side", countRows(chunksOf(p.Run(inputs[indexed])...)), sideNames[indexed])
	return mapPartitions(streamed.input.Name, inputs[1-indexed], func(t *dag.Task, _ int, rows any) any {
		return &matcher{meeting: m, indexed: indexed, table: get(t, table, 0).(*JoinTable).usedBy(t), chunks: slices.Clone(chunksOf(rows))}
	})
}
