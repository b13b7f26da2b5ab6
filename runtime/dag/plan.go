package dag

import (
	"context"
	"fmt"
	"sync"
)

// plan readies the parents of r, and then asks for its partitions.
func (j *Job) plan(r *RDD) error {
	if _, ok := r.planned(); ok {
		return nil
	}
	if r.Partitions == nil && len(r.Narrow)+len(r.Wide) == 1 { // so it does no harm if several do it at once
		return j.planNow(r)
	}
	return j.alone(step{r, planning}, func() error {
		if _, ok := r.planned(); ok {
			return nil
		}
		return j.planNow(r)
	})
}

func (j *Job) planNow(r *RDD) error {
	if err := j.readyParents(r); err != nil {
		return err
	}
	n, err := j.count(r)
	if err == nil {
		r.setPlanned(n)
	}
	return err
}

func (j *Job) count(r *RDD) (n int, err error) {
	if r.Partitions == nil {
		for first := range r.parents {
			return j.Partitions(first), nil
		}
	}
	if err := guard(r.Name, planning, func() (err error) { n, err = r.Partitions(j); return err }); err != nil {
		return 0, err
	}
	if n < 0 {
		return 0, fmt.Errorf("%s cannot have %d partitions", r.Name, n)
	}
	return n, context.Cause(j.ctx) // Partitions may have been cut short
}

// readyParents plans the parents of r, and computes the wide ones.
func (j *Job) readyParents(r *RDD) error {
	n := len(r.Narrow) + len(r.Wide)
	if n > 1 && heavyParents(r) > 1 {
		return j.readySideBySide(r, n)
	}
	for i := range n {
		if err := j.ready(r, i); err != nil {
			return err
		}
	}
	return nil
}

func heavyParents(r *RDD) (n int) {
	for parent := range r.parents {
		if !parent.IsLight() {
			n++
		}
	}
	return n
}

// readySideBySide has the first of n parents that fails stop the others.
func (j *Job) readySideBySide(r *RDD, n int) error {
	ctx, cancel := context.WithCancelCause(j.ctx)
	defer cancel(nil)
	branch := j.branch(ctx)
	ready := func(i int) {
		if err := branch.ready(r, i); err != nil {
			cancel(err)
		}
	}
	var wg sync.WaitGroup
	for i := range n - 1 {
		wg.Go(func() { ready(i) })
	}
	ready(n - 1)
	wg.Wait()
	return context.Cause(ctx)
}

// ready readies the i-th parent of r.
func (j *Job) ready(r *RDD, i int) error {
	if i < len(r.Narrow) {
		return j.plan(r.Narrow[i])
	}
	parent := r.Wide[i-len(r.Narrow)]
	err := j.plan(parent)
	if err == nil && (parent.Place != Everywhere || j.scheduler.Remote == nil) {
		_, err = j.outputs(parent)
	}
	return err
}
