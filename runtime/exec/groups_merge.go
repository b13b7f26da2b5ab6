package exec

import (
	"math/bits"
	"slices"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// About this many partial groups to a task keep its table in the cache.
const mergeRows = 1 << 14

// plan runs the stages that write the groups, and chooses how to merge their outputs.
func (g *Groups) plan(p *dag.Planner, input *dag.RDD) *dag.RDD {
	if p.Plan(input); g.whole() {
		p.Note("no shuffle, since each bucket has whole groups")
		makeTransient(g.stages)
		return g.merging(input, p.Plan(input), g.mergeBucket)
	}
	if input.IsLight() && p.Plan(input) == 1 {
		g.whole = func() bool { return true }
		return g.merging(input, 1, g.mergeBucket)
	}
	input = g.coalesce(p, input)
	if g.exact && !g.gathers && p.Plan(input) >= 4*sampledTasks {
		var sample []any
		sample, input = p.Sample(input, sampledTasks)
		if dense := g.planArray(p, input, sample); dense != nil {
			return dense
		}
	}
	outputs := p.Run(input)
	all := allPartials(outputs)
	rows := countRows(all)
	if g.partials.Store(int64(rows)); rows > mergeRows && inOrder(outputs) {
		p.Note("no shuffle, since the keys of %d groups ascend", rows)
		return g.merging(input, len(outputs)+1, g.mergeEdges)
	}
	tasks := max(min(1<<bits.Len(uint(rows/mergeRows)), buckets), spill.In(p.Context()).Parts(needs(all, bytesPerKey)))
	width, parts := max(1, buckets/tasks), max(1, tasks/buckets) // buckets for each task, and tasks for each bucket
	if tasks > 1 {
		p.Note("%d partial groups go to %d tasks", rows, tasks)
		if slices.ContainsFunc(outputs, func(output any) bool { return output.(*partials).loose != nil }) {
			input = dag.Map("shuffle "+input.Name, input, g.pileLoose)
			p.Run(input)
		}
	}
	return g.merging(input, tasks, func(t *dag.Task, input *dag.RDD, task int) any {
		table := g.newTable(t, keyRange{})
		var own []array
		for _, output := range t.Outputs(input) {
			out := output.(*partials)
			own = append(own, out.loose...) // only if this is the one task
			for _, pile := range out.piles {
				own = append(own, pile.in(task/parts*width, (task/parts+1)*width))
			}
		}
		if table.addPart(own, task%parts, parts); task > 0 {
			return table.partition()
		}
		_, groups := table.drain()
		return chunkList{groups, g.nullGroup(t.Outputs(input)...)}
	})
}

// A task should aggregate about this many rows, or it meets too few of a group to merge any.
const aggregatedRows = 1 << 17

// coalesce has each task take a run of partitions, if they are known to be small.
func (g *Groups) coalesce(p *dag.Planner, input *dag.RDD) *dag.RDD {
	count := g.stages[0].rows
	if len(g.stages) > 1 || count == nil || count() == 0 {
		return input
	}
	partitions, tasks := p.Plan(input), max(8, count()/aggregatedRows)
	if partitions < 2*tasks {
		return input
	}
	runs := g.merging(input, tasks, func(t *dag.Task, input *dag.RDD, task int) any {
		a := g.borrow(t)
		a.start(t, nil)
		g.carry(t, a, input, task*partitions/tasks, (task+1)*partitions/tasks)
		return a.finish()
	})
	runs.Name = input.Name
	return runs
}

// merging returns the RDD of n partitions that merge makes from the input.
func (g *Groups) merging(input *dag.RDD, n int, merge func(t *dag.Task, input *dag.RDD, partition int) any) *dag.RDD {
	return &dag.RDD{
		Name: "merge " + input.Name, Narrow: []*dag.RDD{input},
		Partitions: func(*dag.Job) (int, error) { return n, nil },
		Compute: func(t *dag.Task, partition int) (_ any, err error) {
			defer catch(&err)
			return merge(t, input, partition), nil
		},
	}
}

func (g *Groups) newTable(t *dag.Task, r keyRange) *groupTable {
	table := &g.borrow(t).table
	table.shuffled = true
	table.reset(r)
	return table
}

func allPartials(outputs []any) (chunks []array) {
	for _, output := range outputs {
		chunks = append(chunks, output.(*partials).all()...)
	}
	return chunks
}

func (g *Groups) pileLoose(t *dag.Task, output any) (any, error) {
	out := output.(*partials)
	return &partials{piles: append(newPiles(spaceOf(t), g.key, out.loose), out.piles...), nulls: out.nulls}, nil
}

// nullGroup returns the group whose only key is NULL, if there is one.
func (g *Groups) nullGroup(outputs ...any) array {
	group := g.empty
	for _, output := range outputs {
		for _, partial := range output.(*partials).nulls {
			if group.len() == 0 {
				group = clone(partial)
			} else {
				g.merge(group, partial, firstToFirst)
			}
		}
	}
	return group
}

func (g *Groups) mergeBucket(t *dag.Task, input *dag.RDD, bucket int) any {
	output := get(t, input, bucket)
	out := output.(*partials)
	if out.piles == nil {
		return chunkList(append(out.all(), g.nullGroup(output)))
	}
	// The groups outgrew the task's memory, so it merges a part of them at a time.
	var merged chunkList
	table, width := g.newTable(t, keyRange{}), max(1, buckets/spaceOf(t).Parts(2*needs(out.all(), bytesPerKey)))
	for start := 0; start < buckets; start += width {
		table.reset(keyRange{})
		for _, pile := range out.piles {
			table.add(pile.in(start, start+width))
		}
		_, groups := table.drain()
		merged = append(merged, keep(spaceOf(t), clone(groups), nil))
	}
	return append(merged, g.nullGroup(output))
}

// inOrder reports whether the lead keys ascend through all outputs, so that only the
// first and the last row of each can share its key with another.
func inOrder(outputs []any) bool {
	var previous *partials
	for _, output := range outputs {
		switch out := output.(*partials); {
		case !out.ascending:
			return false
		case out.loose == nil:
		case previous != nil && previous.hi > out.lo:
			return false
		default:
			previous = out
		}
	}
	return true
}

// mergeEdges passes on the groups of one task as they are, but for its edges. Of the
// rows that share a lead key, the earliest task takes all.
func (g *Groups) mergeEdges(t *dag.Task, input *dag.RDD, task int) any {
	outputs := t.Outputs(input)
	if task == len(outputs) {
		return chunkList{g.nullGroup(outputs...)}
	}
	own := outputs[task].(*partials)
	chunks := own.all()
	for i := task - 1; i >= 0 && len(chunks) > 0; i-- {
		if before := outputs[i].(*partials); before.loose != nil {
			if before.hi == own.lo {
				chunks = dropFirst(chunks)
			}
			break
		}
	}
	if len(chunks) == 0 {
		return chunkList(nil)
	}
	last, table := chunks[len(chunks)-1], g.newTable(t, keyRange{})
	table.add(last.cut(last.len()-1, last.len()))
	for _, output := range outputs[task+1:] {
		if after := output.(*partials); after.loose != nil {
			if after.lo != own.hi {
				break
			}
			table.add(after.loose[0].cut(0, 1))
		}
	}
	_, edge := table.drain()
	return chunkList(slices.Concat(chunks[:len(chunks)-1], []array{last.cut(0, last.len()-1), edge}))
}

func dropFirst(chunks []array) []array {
	if first := chunks[0]; first.len() > 1 {
		return append([]array{first.cut(1, first.len())}, chunks[1:]...)
	}
	return chunks[1:]
}
