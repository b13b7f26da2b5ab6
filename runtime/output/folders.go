package output

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/table"
)

const (
	mostHeld = 1 << 20  // of one folder's packed rows, in memory
	runBytes = 16 << 20 // of packed rows that one task encodes
)

// folders holds packed rows by their folder, each folder's in order.
type folders struct {
	space       *spill.Space
	byName      map[string]*held
	bytes, most int // in memory
}

// held is the rows of one folder: those of its extents, and then those in memory.
type held struct {
	extents []spill.Extent
	rows    []byte
}

func (fs *folders) named(name string) *held {
	f := fs.byName[name]
	if f == nil {
		f = new(held)
		fs.byName[name] = f
	}
	return f
}

func (fs *folders) store(f *held) error {
	if len(f.rows) == 0 {
		return nil
	}
	stored, err := fs.space.Store(f.rows)
	f.extents, fs.bytes, f.rows = append(f.extents, stored), fs.bytes-cap(f.rows), nil
	return err
}

// merge adds the rows of a sheaf after those that are there.
func (fs *folders) merge(s sheaf) error {
	for name, extent := range s.large {
		f := fs.named(name)
		if err := fs.store(f); err != nil {
			return err
		}
		f.extents = append(f.extents, extent)
	}
	return s.small.Open(func(data []byte) (err error) {
		for len(data) > 0 && err == nil {
			var name, rows []byte
			name, data = cutText(data)
			rows, data = cutText(data)
			err = fs.add(fs.named(string(name)), rows)
		}
		return err
	})
}

func (fs *folders) add(f *held, rows []byte) (err error) {
	before := cap(f.rows)
	if len(f.rows)+len(rows) > before { // append would move them five times in all
		f.rows = slices.Grow(f.rows, max(len(rows), len(f.rows)))
	}
	f.rows = append(f.rows, rows...)
	if fs.bytes += cap(f.rows) - before; len(f.rows) >= mostHeld {
		err = fs.store(f)
	}
	if fs.bytes > fs.most {
		for _, f := range fs.byName {
			err = cmp.Or(err, fs.store(f))
		}
	}
	return err
}

func isKey(f table.Field) bool    { return f.Level > 0 }
func isStored(f table.Field) bool { return f.Level == 0 }

// A run is some consecutive rows of one folder.
type run struct {
	name string
	held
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
				add(run{name, held{extents: f.extents[from:i]}}, size)
				from, size = i, 0
			}
			size += e.Size
		}
		add(run{name, held{f.extents[from:], f.rows}}, size+len(f.rows))
	}
	return tasks
}

func (w *writer) writeByFolder(rdd *dag.RDD) error {
	all := &folders{space: w.space, byName: map[string]*held{}, most: 4 * w.taskBytes}
	merge := func(partition any) error {
		for _, s := range partition.([]sheaf) {
			if err := all.merge(s); err != nil {
				return err
			}
		}
		return nil
	}
	if err := w.stream(dag.Map("partition "+w.Location, rdd, w.gather), merge, func() error { return nil }); err != nil {
		return err
	}
	tasks := all.runs()
	w.gatherers.items = nil
	return w.stream(&dag.RDD{
		Name:       "write " + w.Location,
		Partitions: func(*dag.Job) (int, error) { return len(tasks), nil },
		Compute: func(attempt *dag.Task, i int) (any, error) {
			t := w.newTask()
			return t.finish(t.writeRuns(attempt.Context(), tasks[i]))
		},
	}, w.addAll, w.files.end)
}

func (t *task) writeRuns(ctx context.Context, runs []run) error {
	if len(runs) == 1 && len(runs[0].extents)+len(runs[0].rows) == 0 {
		return nil
	}
	fields := t.stored()
	p, scratch, buffer := packingOf(fields, isStored), newScratch(fields), spill.NewBuffer()
	defer func() { scratch.release(); spill.FreeBuffer(buffer) }()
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
			if buffer, err = e.AppendTo(buffer[:0]); err != nil {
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
