package remote

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/dag"
)

// A repair is what has been done about one lost object.
type repair struct {
	mu     sync.Mutex
	latest scratch.Copy
	times  int
	missed int // reports that knew nothing of the latest copy
}

// Stages that were running when an object was repaired report it too, but there are not so many.
const mostMissed = 32

// repair returns a copy that the one who reports a loss has not tried. It makes one if need be.
func (d *Driver) repair(ctx context.Context, lost scratch.Lost, reporter Member) (c scratch.Copy, err error) {
	entry, _ := d.repairs.LoadOrStore(lost.Name, new(repair))
	r := entry.(*repair)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.times > 0 && !slices.Contains(lost.Bad, r.latest.Attempt) {
		if _, err := d.Store.System.Stat(d.Store.Path(r.latest)); err == nil {
			if r.missed++; r.missed > mostMissed {
				return c, fmt.Errorf("%w for a worker, and not for the driver; %s", &lost, d.sharing(reporter))
			}
			return r.latest, nil
		}
	}
	if r.times++; r.times > dag.MaxAttempts {
		return c, fmt.Errorf("%w each time that it is written; %s", &lost, d.sharing(reporter))
	}
	d.Log.Warn("a scratch object is missing or damaged, and is made again", "object", lost.Name)
	if r.latest, err = d.remake(ctx, lost); err != nil {
		r.times = 0
	}
	return r.latest, err
}

func (d *Driver) sharing(reporter Member) string {
	who := "every worker"
	if reporter.ID != "" {
		who = "the worker " + reporter.ID
	}
	return fmt.Sprintf("is %s shared? The --scratch of %s must be the same place as the driver's", d.Store.Folder, who)
}

func (d *Driver) remake(ctx context.Context, lost scratch.Lost) (scratch.Copy, error) {
	id, span, isPiece := strings.Cut(lost.Name, "-")
	if globals := d.globals.find(lost.Name); globals != nil {
		return d.Store.Write(lost.Name, globals.encoded)
	}
	rec := d.find(id)
	switch {
	case rec == nil:
		return scratch.Copy{}, fmt.Errorf("%w, and a checkpoint has cut its lineage", &lost)
	case !isPiece:
		return d.Store.Write(id, rec.program)
	}
	var task Task
	if _, err := fmt.Sscanf(span, "%d-%d", &task.First, &task.End); err != nil {
		return scratch.Copy{}, err
	}
	for {
		results, err := d.stage(ctx, rec, "repair-"+span, []Task{task})
		if err != nil {
			return scratch.Copy{}, err
		}
		if len(results) > 0 {
			return results[0].Object, d.check(ctx, rec, results[0])
		}
	}
}

// check returns the error of a task that has not done what it did the first time. Others have
// read that, and they are not run again.
func (d *Driver) check(ctx context.Context, rec *record, r Result) error {
	first := rec.runs(r.First, r.First+1)[0].piece
	switch {
	case first != nil && first.failed:
		return nil
	case !r.Failed && first != nil && !slices.Contains([]uint64{0, r.Object.Digest}, first.object.Digest()):
		return fmt.Errorf("%s: %w", rec.rdd.Name, scratch.Diverged(r.Object.Name))
	case !r.Failed:
		return nil
	}
	apart := &scratch.Store{System: d.Store.System, Folder: d.Store.Folder, Cache: d.Store.Cache}
	v, err := apart.Object(r.Object).Value(apart.Into(ctx))
	if err != nil {
		return err
	}
	return v.(*yield).Err
}

// newSweeper returns a function that has objects deleted, some at a time. Without it a
// stream would fill its scratch.
func (d *Driver) newSweeper() func(name string) {
	var mu sync.Mutex
	garbage := map[string]bool{}
	go func() {
		for tick := time.Tick(10 * time.Second); ; {
			select {
			case <-d.ctx.Done():
				return
			case <-tick:
			}
			runtime.GC() // a driver allocates so little that it may not collect by itself
			mu.Lock()
			names := garbage
			garbage = map[string]bool{}
			mu.Unlock()
			if len(names) > 0 {
				copies, _ := d.Store.Copies("") // what is left goes at the end
				_ = d.Store.Remove(slices.DeleteFunc(copies, func(c scratch.Copy) bool { return !names[c.Name] })...)
			}
		}
	}()
	return func(name string) {
		mu.Lock()
		defer mu.Unlock()
		garbage[name] = true
	}
}
