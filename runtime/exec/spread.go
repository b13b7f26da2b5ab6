package exec

import (
	"errors"
	"fmt"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/store"
	"github.com/rddc/rddc/runtime/table"
)

// A spreadTable is a cached one on a cluster. Each worker puts the partitions that it is
// first to read into the form of the column store, and later tasks go to them. They keep the
// order of the source: DISTRIBUTE BY and SORT BY would need all on one machine.
type spreadTable struct {
	parts *dag.RDD // of table.Source
}

// Its partitions are known only once parts is planned, and are read through [seenBy].
func (*spreadTable) Partitions() int                       { return 0 }
func (*spreadTable) EstimateRows() int64                   { return 0 }
func (*spreadTable) Read(int, []int) (table.Reader, error) { return nil, errors.ErrUnsupported }

func (r *Run) openSpread(t *table.Table) (source table.Source, err error) {
	part := &table.Table{Name: t.Name, Fields: t.Fields, Cached: true}
	s := &spreadTable{}
	if t.Query != nil {
		s.parts, err = r.computing(part, t.Query.(derived))
	} else if source, err = r.uncached(t); err == nil {
		s.parts = r.loading(part, source)
	}
	if err != nil {
		return nil, err
	}
	s.parts.Persist()
	return s, nil
}

func (r *Run) uncached(t *table.Table) (table.Source, error) {
	if source, bound := r.Bound(t); bound {
		return source, nil
	}
	return r.openFiles(t)
}

// loading keeps the parts of files in the worker's cache directory, so they stay for later jobs.
func (r *Run) loading(t *table.Table, source table.Source) *dag.RDD {
	var key string
	if files, ok := source.(unreplaced); ok {
		key = files.Source.(*sharedFiles).key
	}
	return &dag.RDD{
		Name:       "cache " + t.Name,
		Partitions: func(*dag.Job) (int, error) { return source.Partitions(), nil },
		Compute: func(task *dag.Task, partition int) (any, error) {
			l := &store.Lineage{
				Table: t, Key: fmt.Sprint(key, " ", partition), Origin: fmt.Sprint("partition ", partition, " of a cluster's table"), Each: table.InTurn,
				List: func() ([]table.File, error) { return nil, nil }, // the key says which they are
				Open: func([]table.File, store.Scratch) (table.Source, error) { return onePart{source, partition}, nil },
			}
			if key == "" {
				return store.InMemory(task.Context(), l)
			}
			dir, err := r.Cache.Resolved()
			if err != nil {
				return nil, err
			}
			stored, err := store.Open(task.Context(), dir, l)
			if err != nil {
				return nil, Classify(err)
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			r.closers = append(r.closers, stored)
			return stored, nil
		},
	}
}

type onePart struct {
	table.Source
	partition int
}

func (p onePart) Partitions() int     { return 1 }
func (p onePart) EstimateRows() int64 { return p.Source.EstimateRows() / int64(p.Source.Partitions()) }

func (p onePart) Read(_ int, fields []int) (table.Reader, error) {
	return p.Source.Read(p.partition, fields)
}

func (r *Run) computing(t *table.Table, d derived) (_ *dag.RDD, err error) {
	defer catch(&err)
	return mapPartitions("cache "+t.Name, d.plan(r), func(task *dag.Task, _ int, rows any) any {
		stored, err := store.InMemory(task.Context(), &store.Lineage{
			Table: t, Each: table.InTurn,
			Open: func(_ []table.File, scratch store.Scratch) (table.Source, error) {
				spool, err := store.NewSpool(scratch)
				if err != nil {
					return nil, err
				}
				spool.Append(d.spool(spool, len(t.Fields), rows.(chunkList).windows))
				return spool, spool.Finish()
			},
		})
		dag.Abort(err)
		return stored
	}), nil
}

// seenBy is a spread table within a task.
type seenBy struct {
	*spreadTable
	task *dag.Task
}

func (s seenBy) Read(partition int, fields []int) (table.Reader, error) {
	part, err := s.task.Get(s.parts, partition)
	if err != nil {
		return nil, err
	}
	return table.ReadRun(part.(table.Source), 0, part.(table.Source).Partitions(), fields), nil
}
