package exec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/internal/store"
	"github.com/rddc/rddc/runtime/storage"
	"github.com/rddc/rddc/runtime/table"
)

// A Derived is the compiled query of a CACHE TABLE ... AS, whose stages give rows of type R.
type Derived[R any] struct {
	table.Derivation
	Plan func(*Run) Rows[R]

	// Fill appends one field of some rows to a plain vector, with Nulls if it is nullable.
	Fill func(v *column.Vector, field int, rows []R)
}

// derived is a Derived of any type.
type derived interface {
	table.Query
	plan(*Run) *dag.RDD
	// spool writes a partition of that plan.
	spool(to *store.Spool, fields int, windows iter.Seq[[]AnyRow]) []store.Spooled
}

func (d *Derived[R]) plan(run *Run) *dag.RDD { return d.Plan(run).rdd }

func (d *Derived[R]) spool(to *store.Spool, fields int, windows iter.Seq[[]AnyRow]) (written []store.Spooled) {
	batch := column.Batch{Columns: make([]column.Vector, fields)}
	for rows := range windows {
		for field := range batch.Columns {
			batch.Columns[field].Reset()
			d.Fill(&batch.Columns[field], field, RowsAs[R](rows))
		}
		batch.Rows = len(rows)
		written = append(written, to.Write(&batch))
	}
	return written
}

// spoolAll writes all rows of a table's query.
func (r *Run) spoolAll(to *store.Spool, t *table.Table) (err error) {
	defer catch(&err)
	d := t.Query.(derived)
	_, err = r.deliver(d.plan(r), &funcSink{
		func(windows [][]AnyRow) any { return d.spool(to, len(t.Fields), slices.Values(windows)) },
		func(written any) bool { return to.Append(written.([]store.Spooled)) },
	})
	return err
}

// openCached returns a table in the form of the column store.
func (r *Run) openCached(t *table.Table) (*store.Table, error) {
	if source, bound := r.Bound(t); bound {
		open := func([]table.File, store.Scratch) (table.Source, error) { return source, nil }
		return store.InMemory(r.ctx, &store.Lineage{Table: t, Open: open, Each: r.each(t)})
	}
	// A slice has no identity by which to tell that a stored copy is still fresh.
	if t.Query != nil && slices.ContainsFunc(t.Query.Describe().Tables, func(t *table.Table) bool { _, bound := r.Bound(t); return bound }) {
		return store.InMemory(r.ctx, r.lineage(t))
	}
	dir, err := r.Cache.Resolved()
	if err != nil {
		return nil, err
	}
	lineage := r.lineage(t)
	if r.Loader != nil {
		lineage.Loader = r.Loader(t)
	}
	return store.Open(r.ctx, dir, lineage)
}

// WriteCached does the work of a [store.Loader].
func (r *Run) WriteCached(t *table.Table, sources string, file io.Writer) error {
	dir, err := r.Cache.Resolved()
	if err != nil {
		return err
	}
	return store.Write(r.ctx, dir, r.lineage(t), sources, file)
}

func (r *Run) lineage(t *table.Table) *store.Lineage {
	if t.Query != nil {
		return r.queryLineage(t)
	}
	return &store.Lineage{
		Table: t, Key: t.Declaration(r.Location(t)), Origin: storage.Absolute(r.Location(t)), Each: r.each(t),
		List: func() ([]table.File, error) { return r.list(t) },
		Open: func(files []table.File, _ store.Scratch) (table.Source, error) {
			return hive.Open(r.ctx, t, files, r.each(t))
		},
	}
}

func (r *Run) queryLineage(t *table.Table) *store.Lineage {
	query := t.Query.Describe()
	l := &store.Lineage{Table: t, Key: query.Meaning, Origin: "the query at " + query.Origin, Each: r.each(t)}
	l.Variant = fmt.Sprint(query.Build, runtime.Version(), runtime.GOARCH)
	for _, root := range query.Tables {
		l.Key += "\n" + root.Declaration(r.Location(root))
	}
	listed := map[*table.Table][]table.File{}
	l.List = func() (all []table.File, err error) {
		for _, root := range query.Tables {
			if listed[root], err = r.list(root); err != nil {
				return nil, err
			}
			all = append(all, listed[root]...)
		}
		return all, nil
	}
	l.Open = func(_ []table.File, scratch store.Scratch) (table.Source, error) {
		return r.compute(t, listed, scratch)
	}
	return l
}

// compute runs a table's query on just the listed files. It has a run of its own, since
// r may have opened its tables when their files were older.
func (r *Run) compute(t *table.Table, listed map[*table.Table][]table.File, scratch store.Scratch) (table.Source, error) {
	spool, err := store.NewSpool(scratch)
	if err != nil {
		return nil, err
	}
	inner := r.NewRun(r.ctx)
	inner.listed = listed
	err = errors.Join(Blame(t.Query.Describe().Origin, inner.spoolAll(spool, t)), inner.Close())
	if err = errors.Join(err, spool.Finish()); err != nil {
		return nil, errors.Join(err, spool.Close())
	}
	return spool, nil
}

func (r *Run) each(t *table.Table) table.ForEach {
	return func(n int, f func(int) error) error {
		return r.Scheduler.ForEach(r.ctx, "open "+t.Name, n, func(_ context.Context, i int) error { return Classify(f(i)) })
	}
}

// Uncache removes the stored copies of some tables, but not those that others need.
func (r *Run) Uncache(dropped, kept []*table.Table) error {
	lineages := func(tables []*table.Table) (all []*store.Lineage) {
		for _, t := range tables {
			all = append(all, r.lineage(t))
		}
		return all
	}
	dir, err := r.Cache.Resolved()
	if err != nil {
		return err
	}
	return store.Drop(dir, lineages(dropped), lineages(kept))
}
