package dag

import (
	"context"
	"fmt"
)

// Choose returns an RDD whose lineage is decided while the job runs. It stands for
// the RDD that choose makes from the given ones, once it has run as much of them as
// it needs to see. This is Shark's partial DAG execution.
//
// The choice must depend on those results alone, and so not on timing.
func Choose(name string, from []*RDD, choose func(*Planner) *RDD) *RDD {
	c := &choice{candidates: from, choose: choose}
	c.rdd = &RDD{Name: name, Partitions: c.partitions, Compute: c.compute, choice: c}
	return c.rdd
}

// A choice is the state of an RDD that Choose made. Only its outcome travels.
type choice struct {
	chosen *RDD

	rdd        *RDD                `travel:"-"`
	choose     func(*Planner) *RDD `travel:"-"`
	candidates []*RDD              `travel:"-"` // what it may make its parents of
	adopted    []*RDD              `travel:"-"` // those that it has taken; guarded by readers
}

func (c *choice) partitions(j *Job) (int, error) {
	p := &Planner{job: j, rdd: c.rdd}
	c.chosen = c.choose(p)
	return p.Plan(c.chosen), nil
}

func (c *choice) compute(t *Task, partition int) (any, error) { return t.Get(c.chosen, partition) }

// A Planner runs parts of a job on behalf of [Choose]. On a failure its methods call [Abort].
type Planner struct {
	job *Job
	rdd *RDD
}

// Plan makes r a narrow parent, and returns the number of its partitions.
func (p *Planner) Plan(r *RDD) int { return p.adopt(r, false) }

// Run makes r a wide parent, and returns its partitions.
func (p *Planner) Run(r *RDD) []any {
	p.adopt(r, true)
	return p.job.Outputs(r)
}

func (p *Planner) adopt(parent *RDD, wide bool) (partitions int) {
	p.rdd.adopt(parent, wide)
	Abort(p.job.plan(parent))
	return p.job.Partitions(parent)
}

// Sample runs at most n partitions of r, spread from the first to the last. It returns
// them, and an RDD with all partitions of r that does not compute those again.
func (p *Planner) Sample(r *RDD, n int) (sample []any, all *RDD) {
	partitions := p.Plan(r)
	if n = min(n, partitions); partitions == 1 && n == 1 {
		return p.Run(r), r
	}
	partitionOf := func(i int) int { return i * (partitions - 1) / max(n-1, 1) }
	places := map[int]int{}
	for i := range n {
		places[partitionOf(i)] = i
	}
	sampled := &RDD{
		Name: "sample " + r.Name, Narrow: []*RDD{r},
		Partitions: func(*Job) (int, error) { return n, nil },
		Compute:    func(t *Task, i int) (any, error) { return t.Get(r, partitionOf(i)) },
	}
	return p.Run(sampled), &RDD{
		Name: r.Name, Narrow: []*RDD{r}, Wide: []*RDD{sampled},
		Partitions: func(*Job) (int, error) { return partitions, nil },
		Compute: func(t *Task, partition int) (any, error) {
			if i, ok := places[partition]; ok {
				return t.Get(sampled, i)
			}
			return t.Get(r, partition)
		},
	}
}

// Context ends when the job has failed or is cancelled.
func (p *Planner) Context() context.Context { return p.job.ctx }

// Workers returns how many tasks run at once. No result may depend on it.
func (p *Planner) Workers() int { return p.job.scheduler.Workers() }

// Note tells the scheduler's observer what was decided, and from what.
func (p *Planner) Note(format string, args ...any) {
	if decided := p.job.scheduler.Decided; decided != nil {
		decided(p.rdd.Name, fmt.Sprintf(format, args...))
	}
}
