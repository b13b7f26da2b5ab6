package remote

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/dag"
)

// Options set up a Driver.
type Options struct {
	Job        Job
	Store      *scratch.Store
	Dispatcher Dispatcher
	Scheduler  *dag.Scheduler
	Log        *slog.Logger

	Binary        string   // its hash
	Arguments     []string // those that may change what it writes
	Rejoinable    bool     // another driver may come to the same Job
	MaxPartitions int      // in a task
}

// A Driver is the dag.Remote of one job.
type Driver struct {
	Options
	ctx context.Context

	mu       sync.Mutex
	records  map[string]weak.Pointer[record]
	programs int
	repeats  map[xxh3.Uint128]int
	gone     map[string]bool // workers
	globals  writtenGlobals
	repairs  sync.Map // of an object's name to its *repair
}

// NewDriver returns a driver that works until the context ends.
func NewDriver(ctx context.Context, options Options) *Driver {
	d := &Driver{Options: options, ctx: ctx, records: map[string]weak.Pointer[record]{}, repeats: map[xxh3.Uint128]int{}, gone: map[string]bool{}}
	d.Store.Repair = func(lost scratch.Lost) (scratch.Copy, error) { return d.repair(ctx, lost, Member{}) }
	if !d.Rejoinable { // or else the next driver would find old stages done, and their objects gone
		d.Store.Collected = d.newSweeper()
	}
	return d
}

func (d *Driver) register(rec *record) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.records[rec.id] = weak.Make(rec)
	runtime.AddCleanup(rec, func(id string) {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.records, id)
	}, rec.id)
}

// find returns nil if the RDD is gone.
func (d *Driver) find(id string) *record {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.records[id].Value()
}

// cached returns the RDDs that are persisted.
func (d *Driver) cached() (ids []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for id, pointer := range d.records {
		if rec := pointer.Value(); rec != nil && rec.rdd.Status().Persisted {
			ids = append(ids, id)
		}
	}
	return ids
}

// Takes implements dag.Remote.
func (d *Driver) Takes(r *dag.RDD) bool { return d.recordOf(r).takes() }

// So many objects are read at once.
const requests = 16

// Run implements dag.Remote.
func (d *Driver) Run(j *dag.Job, r *dag.RDD, first, end int, yield func(partition any) bool) error {
	ctx, rec := d.Store.Into(j.Context()), d.recordOf(r)
	if err := d.write(j, rec); err != nil {
		return err
	}
	var stages errgroup.Group
	stages.SetLimit(2 + slots(d.workers())/MaxTasks)
	var failed atomic.Bool
	for from := first; from < end && !failed.Load(); from += MaxTasks {
		stages.Go(func() error {
			to := min(end, from+MaxTasks)
			err := d.compute(ctx, rec, from, to)
			if err != nil || slices.ContainsFunc(rec.runs(from, to), func(r run) bool { return r.piece == nil || r.piece.failed }) {
				failed.Store(true)
			}
			return err
		})
	}
	if err := stages.Wait(); err != nil {
		return err
	}
	return d.read(ctx, rec, rec.runs(first, end), yield)
}

// compute runs stages until some partitions all lie in pieces, or one has failed.
func (d *Driver) compute(ctx context.Context, rec *record, first, end int) error {
	for gaps := rec.gaps(first, end); len(gaps) > 0; gaps = rec.gaps(first, end) {
		results, err := d.stage(ctx, rec, fmt.Sprintf("%d-%d", first, end), d.divide(rec.rdd, gaps))
		if err != nil {
			return err
		}
		for _, r := range results {
			r.Object.Digest = 0 // nobody has seen its rows yet, so those of any copy will do
			rec.add(&piece{r.First, r.End, d.Store.Object(r.Object), r.Failed})
		}
	}
	return nil
}

// stage runs some tasks, and returns the results that have an object. It has the inputs of
// the others repaired.
func (d *Driver) stage(ctx context.Context, rec *record, purpose string, tasks []Task) (results []Result, err error) {
	rec.mu.Lock()
	rec.stages[purpose]++
	id := fmt.Sprintf("%s/%s/%d", rec.id, purpose, rec.stages[purpose])
	rec.mu.Unlock()
	outcome, err := d.Dispatcher.Run(ctx, Stage{ID: id, Job: d.Job, Program: rec.object.Copy(), Tasks: tasks, Workers: d.workers()})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rec.rdd.Name, err)
	}
	d.noteWorkers(outcome)
	var repairs errgroup.Group
	met := map[string]bool{}
	for _, r := range outcome.Results {
		for _, lost := range r.Lost {
			if !met[lost.Name] {
				met[lost.Name] = true
				repairs.Go(func() error { _, err := d.repair(ctx, lost, r.Worker); return err })
			}
		}
		if r.Lost == nil {
			results = append(results, r)
			d.observe(rec, r)
		}
	}
	d.Log.Debug("stage", "name", rec.rdd.Name, "id", id, "tasks", len(results))
	return results, repairs.Wait()
}

// observe tells the scheduler's observers of a task, as if its partitions had taken turns.
func (d *Driver) observe(rec *record, r Result) {
	each := r.Duration / time.Duration(r.End-r.First)
	for i := r.First; i < r.End; i++ {
		attempt := dag.Attempt{Name: rec.rdd.Name, RDD: rec.rdd, Partition: i, Tasks: len(rec.pieces), Number: 1, Start: r.Start.Add(time.Duration(i-r.First) * each)}
		if rec.runs(i, i+1)[0].piece != nil {
			attempt.Number++
		}
		if d.Scheduler.Started != nil {
			d.Scheduler.Started(attempt)
		}
		if attempt.Duration = each; d.Scheduler.Observe != nil {
			_ = d.Scheduler.Observe(attempt) // its verdict is on this process's memory
		}
	}
}

// read yields the partitions of some runs, and takes in what their tasks have reported.
func (d *Driver) read(ctx context.Context, rec *record, runs []run, each func(partition any) bool) error {
	wide, ahead := rec.rdd.Status().Wide, 1
	for i, r := range runs {
		for ; ahead < min(len(runs), i+requests) && runs[ahead].piece != nil; ahead++ {
			// A result's rows are in the tail, so large ones are fetched in their turn.
			if next := runs[ahead].piece.object; wide || next.Copy().Size < slightBytes {
				go func() { _ = next.Fetch() }() // Value meets any error again
			}
		}
		v, err := r.piece.object.Value(ctx)
		if err != nil {
			return err
		}
		y := v.(*yield)
		if err := d.absorb(ctx, y); err != nil {
			return err
		}
		if !wide {
			r.piece.object.Close()
		}
		if y.Err != nil {
			rec.forget(r.piece)
		}
		for partition := r.First; partition < r.End; partition++ {
			if partition-r.piece.first >= len(y.Partitions) {
				return y.Err
			}
			if !each(y.Partitions[partition-r.piece.first]) {
				return nil
			}
		}
	}
	return nil
}
