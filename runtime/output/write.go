package output

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/publish"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/wire"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// A Statement is a compiled COPY or INSERT, whose stages give rows of type R.
type Statement[R any] struct {
	Target Target
	Plan   func(*exec.Run) exec.Rows[R]

	// Fill appends one field of some rows to a plain vector, with Nulls if it is nullable.
	Fill func(v *column.Vector, field int, rows []R)
}

// Run writes the rows, and returns their number.
func (s Statement[R]) Run(run *exec.Run) (rows int, err error) {
	t := s.Target
	if t.Table != nil {
		if _, bound := run.Bound(t.Table); bound {
			return 0, fmt.Errorf("table %s is bound to a slice, which cannot be written", t.Table.Name)
		}
		if t.Location = run.Location(t.Table); t.Location == "" {
			return 0, fmt.Errorf("table %s has no LOCATION, and was given none for this run", t.Table.Name)
		}
	}
	lineage, err := exec.Pour(run, s.Plan)
	if err != nil {
		return 0, err
	}
	return Write(run, t, lineage, func(vectors []column.Vector, rows []R) error {
		for field := range vectors {
			s.Fill(&vectors[field], field, rows)
		}
		return nil
	})
}

// Write writes an RDD whose partitions are iter.Seq[[]R], and returns the number of rows.
// Fill, which tasks call at once, appends some rows to a plain vector for each field.
func Write[R any](run *exec.Run, t Target, rdd *dag.RDD, fill func([]column.Vector, []R) error) (rows int, err error) {
	return t.write(run, dag.Map(rdd.Name, rdd, func(task *dag.Task, partition any) (any, error) {
		return batches(func(yield func(*column.Batch) error) {
			scratch := newScratch(t.Fields)
			defer scratch.release()
			for chunk := range partition.(iter.Seq[[]R]) {
				for window := range slices.Chunk(chunk, batchRows(wire.RowsOf(chunk))) {
					dag.Abort(t.blame(fill(scratch.reset(), window)))
					batch, err := scratch.batch(len(window))
					dag.Abort(t.blame(err))
					dag.Abort(cmp.Or(context.Cause(task.Context()), yield(batch)))
				}
			}
		}), nil
	}))
}

// batches shows each batch of a partition to yield. If that fails it aborts the task, as
// the stage that makes the rows may be running below it.
type batches func(yield func(*column.Batch) error)

// A batch of long rows ends at about this size.
const batchBytes = 1 << 20

func batchRows(rows wire.Rows) int {
	return min(column.Window, 1+rows.Len*batchBytes/(1+wire.Size(rows)))
}

// A writer is one run of a Target.
type writer struct {
	*Target
	ctx       context.Context
	scheduler *dag.Scheduler `travel:"-"`
	space     *spill.Space
	files     *files

	taskBytes, encoderBytes int
	encoders                shelf[table.Encoder] `travel:"-"`
	gatherers               shelf[*gatherer]     `travel:"-"`
}

// A failure is an error of the output, and not of the rows' source.
type failure struct {
	location string
	error
}

func (f failure) Error() string { return "writing " + f.location + ": " + f.error.Error() }
func (f failure) Unwrap() error { return f.error }

func (t *Target) blame(err error) error {
	if err == nil || errors.As(err, new(failure)) {
		return err
	}
	return failure{t.Location, err}
}

func (t *Target) write(run *exec.Run, rdd *dag.RDD) (rows int, err error) {
	err = run.WriteOnce(t.Location, func(committing func() error) (err error) {
		rows, err = t.writeAndCommit(run.Context(), run.Engine, rdd, committing)
		return err
	})
	return rows, err
}

func (t *Target) writeAndCommit(ctx context.Context, engine *exec.Engine, rdd *dag.RDD, committing func() error) (rows int, err error) {
	f, err := t.begin(ctx, engine.Storage)
	if err != nil {
		return 0, t.blame(err)
	}
	w := &writer{Target: t, ctx: ctx, scheduler: engine.Scheduler, space: spill.In(ctx), files: f}
	defer func() { err = errors.Join(err, t.blame(f.out.Close())) }()
	// For each worker, the outputs of two tasks wait in buffers of up to twice their size.
	w.taskBytes = mostTaskBytes / w.space.Parts(4*mostTaskBytes)
	w.encoderBytes = mostEncoderBytes / w.space.Parts(3*mostEncoderBytes)
	if len(t.Keys()) > 0 {
		err = w.writeByFolder(rdd)
	} else {
		err = w.writeInOrder(rdd)
	}
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return 0, err
	}
	if err := committing(); err != nil {
		return 0, err
	}
	return f.rows, t.blame(f.out.Commit(func(existing []string) ([]string, error) { return t.replaced(existing, f.written) }))
}

// begin fails early if what is at the location may not be replaced.
func (t *Target) begin(ctx context.Context, systems storage.Systems) (*files, error) {
	system, err := systems.ForWriting(ctx, t.Location)
	if err != nil {
		return nil, err
	}
	var old storage.File
	if t.Table != nil { // Spark gives folders such names as events.parquet
		old, _ = system.Stat(t.Location)
	}
	encoding, single, err := t.prepare(old.Folder)
	if single = single || old.Path != "" && !old.Folder && len(t.Keys())+len(t.Static) == 0; err == nil && single && t.Mode == Append && old.Path != "" {
		err = errAppendToFile
	}
	if err != nil {
		return nil, err
	}
	out, err := publish.Begin(system, t.Location, single)
	if err != nil {
		return nil, err
	}
	existing, err := out.Existing()
	if err == nil {
		_, err = t.replaced(existing, nil)
	}
	if err != nil {
		return nil, errors.Join(err, out.Close())
	}
	return &files{out: out, encoding: encoding, single: single, limit: cmp.Or(t.FileSize, defaultFileSize), progress: progress{written: map[string]bool{}}}, nil
}

// addAll appends the output of a task to the files.
func (w *writer) addAll(pieces any) error {
	for _, p := range pieces.([]piece) {
		err := p.Open(func(data []byte) error {
			p.Data = data
			return w.files.add(p.folder, p.Segment)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// stream gives take each partition in order, and then calls end.
func (w *writer) stream(rdd *dag.RDD, take func(partition any) error, end func() error) error {
	var own error
	err := w.scheduler.Stream(w.ctx, rdd, func(partition any) bool {
		own = take(partition)
		return own == nil
	})
	if err == nil && own == nil {
		own = end()
	}
	return cmp.Or(w.blame(own), err)
}
