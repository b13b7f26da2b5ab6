package watch

import (
	"cmp"
	"context"
	"slices"
	"weak"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
)

// A tally is what a loop did with one partition. Every attempt that gets to its end counts
// the same rows, so the one that got furthest stands for all.
type tally struct {
	attempts []weak.Pointer[dag.Task]
	counts   []Pipeline
}

type tallyID struct {
	pipeline  string
	rdd       weak.Pointer[dag.RDD]
	partition int
}

// Counting returns the context under which loops that count their rows tell r of them.
func (r *Recorder) Counting(ctx context.Context) context.Context {
	if r == nil {
		return ctx
	}
	return exec.WithCounts(ctx, r.counted)
}

func (r *Recorder) counted(c *exec.Count) {
	r.mu.Lock()
	defer r.mu.Unlock()
	id, attempt := tallyID{c.Stage, weak.Make(c.RDD), c.Partition}, weak.Make(c.Attempt)
	if r.tallies[id] == nil {
		r.tallies[id] = &tally{}
	}
	t := r.tallies[id]
	i := slices.Index(t.attempts, attempt) // one attempt runs all small rounds of a recursion
	if i < 0 {
		i, t.attempts, t.counts = len(t.attempts), append(t.attempts, attempt), append(t.counts, Pipeline{Name: c.Stage, Tasks: 1})
	}
	t.counts[i].add(Pipeline{Seconds: c.Took.Seconds(), Rows: c.Rows, Scan: c.Scan})
}

func (p *Pipeline) add(other Pipeline) {
	p.Tasks, p.Seconds = p.Tasks+other.Tasks, p.Seconds+other.Seconds
	p.Scan.Add(other.Scan)
	if p.Rows == nil {
		p.Rows = make([]int64, len(other.Rows))
	}
	for i, n := range other.Rows {
		p.Rows[i] += n
	}
}

// sumTallies brings the pipelines of the present phase up to date.
func (r *Recorder) sumTallies() {
	sums := map[string]*Pipeline{}
	r.phase.Pipelines = nil
	for id, t := range r.tallies {
		if sums[id.pipeline] == nil {
			sums[id.pipeline] = &Pipeline{Name: id.pipeline}
			r.phase.Pipelines = append(r.phase.Pipelines, sums[id.pipeline])
		}
		furthest := t.counts[0]
		for _, count := range t.counts[1:] {
			if count.Scan.Rows >= furthest.Scan.Rows && slices.Compare(count.Rows, furthest.Rows) >= 0 {
				furthest = count
			}
		}
		sums[id.pipeline].add(furthest)
	}
	slices.SortFunc(r.phase.Pipelines, func(a, b *Pipeline) int { // stage9 before stage10
		return cmp.Or(len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	})
}
