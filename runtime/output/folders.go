package output

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/table"
)

const (
	driverBytes = 32 << 20 // of packed rows that the driver gathers before it spools them
	extentBytes = 1 << 20  // of one folder that are worth spooling by themselves
	runBytes    = 16 << 20 // of packed rows that one task encodes
)

// folders holds packed rows by their folder, each folder's in order.
type folders struct {
	spool  *spool
	byName map[string]*folder
	held   int
}

// A folder's rows are those of its extents, and then those that it holds.
type folder struct {
	extents []extent
	rows    []byte
}

func (fs *folders) named(name string) *folder {
	f := fs.byName[name]
	if f == nil {
		f = new(folder)
		fs.byName[name] = f
	}
	return f
}

func (fs *folders) spill(f *folder) error {
	if len(f.rows) == 0 {
		return nil
	}
	stored, err := fs.spool.store(f.rows)
	f.extents, fs.held, f.rows = append(f.extents, stored), fs.held-len(f.rows), f.rows[:0]
	return err
}

func (fs *folders) keepWithin(bytes int) error {
	if fs.held <= bytes {
		return nil
	}
	for _, f := range fs.byName {
		if err := fs.spill(f); err != nil {
			return err
		}
		f.rows = nil
	}
	return nil
}

// merge adds the rows of later after those that are there.
func (fs *folders) merge(later *folders) error {
	for name, from := range later.byName {
		f := fs.named(name)
		if len(from.extents) > 0 {
			if err := fs.spill(f); err != nil {
				return err
			}
		}
		f.extents, f.rows, fs.held = append(f.extents, from.extents...), append(f.rows, from.rows...), fs.held+len(from.rows)
	}
	return fs.keepWithin(driverBytes)
}

func isKey(f table.Field) bool    { return f.Level > 0 }
func isStored(f table.Field) bool { return f.Level == 0 }

// gather is the task that packs the rows of a partition by folder.
func (w *writer) gather(_ *dag.Task, partition any) (any, error) {
	fs := &folders{spool: w.spool, byName: map[string]*folder{}}
	keyPacking, rowPacking := packingOf(w.Fields, isKey), packingOf(w.Fields, isStored)
	keys, static := w.Keys(), w.staticLevels()
	byKey := map[string]*folder{}
	var key []byte
	return fs, partition.(batches)(func(batch *column.Batch) error {
		for row := range batch.Rows {
			key = keyPacking.pack(key[:0], batch.Columns, row)
			f := byKey[string(key)]
			if f == nil {
				levels := slices.Clip(static)
				for _, i := range keys {
					levels = append(levels, levelAt(w.Fields[i], &batch.Columns[i], row))
				}
				f = fs.named(hive.Folder(levels))
				byKey[string(key)] = f
			}
			before := len(f.rows)
			f.rows = rowPacking.pack(f.rows, batch.Columns, row)
			if fs.held += len(f.rows) - before; len(f.rows) >= extentBytes {
				if err := fs.spill(f); err != nil {
					return w.blame(err)
				}
			}
		}
		return w.blame(fs.keepWithin(taskBytes))
	})
}

// A run is some consecutive rows of one folder.
type run struct {
	name string
	folder
}

// runs divides the rows among tasks. It cuts a folder only if that is large.
func (fs *folders) runs() (tasks [][]run) {
	room := 0
	add := func(r run, size int) {
		if size > room {
			tasks, room = append(tasks, nil), runBytes/4 // small folders make small tasks, to spread their fixed costs
		}
		tasks[len(tasks)-1], room = append(tasks[len(tasks)-1], r), room-size-4<<10
	}
	for _, name := range slices.Sorted(maps.Keys(fs.byName)) {
		f := fs.byName[name]
		from, size := 0, 0
		for i, e := range f.extents {
			if size >= runBytes {
				add(run{name, folder{extents: f.extents[from:i]}}, size)
				from, size = i, 0
			}
			size += e.size
		}
		add(run{name, folder{f.extents[from:], f.rows}}, size+len(f.rows))
	}
	return tasks
}

func (w *writer) writeByFolder(rdd *dag.RDD) error {
	all := &folders{spool: w.spool, byName: map[string]*folder{}}
	merge := func(partition any) error { return all.merge(partition.(*folders)) }
	if err := w.stream(dag.Map("partition "+w.Location, rdd, w.gather), merge, func() error { return nil }); err != nil {
		return err
	}
	tasks := all.runs()
	return w.store(&dag.RDD{
		Name:       "write " + w.Location,
		Partitions: func(*dag.Job) (int, error) { return len(tasks), nil },
		Compute: func(attempt *dag.Task, i int) (any, error) {
			t := w.newTask()
			return t.finish(t.writeRuns(attempt.Context(), tasks[i]))
		},
	})
}

func (t *task) writeRuns(ctx context.Context, runs []run) error {
	fields := t.stored()
	p, scratch, buffer := packingOf(fields, isStored), newScratch(fields), newBuffer()
	defer func() { scratch.release(); freeBuffer(buffer) }()
	write := func(name string, data []byte) error {
		for len(data) > 0 {
			var rows int
			rows, data = p.unpack(scratch.reset(), data)
			batch, _ := scratch.batch(rows) // it was checked before it was packed
			if err := cmp.Or(context.Cause(ctx), t.write(name, batch)); err != nil {
				return err
			}
		}
		return nil
	}
	for _, r := range runs {
		for _, e := range r.extents {
			var err error
			if buffer, err = t.spool.appendTo(buffer[:0], e); err != nil {
				return t.blame(err)
			}
			if err := write(r.name, buffer); err != nil {
				return err
			}
		}
		if err := write(r.name, r.rows); err != nil {
			return err
		}
	}
	return nil
}
