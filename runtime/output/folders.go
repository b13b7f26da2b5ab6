package output

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/table"
)

const (
	mostHeld     = 1 << 20  // of one folder, by a task
	leastSpilled = 64 << 10 // fewer go to the driver, to be spilled with those of other tasks
	runBytes     = 16 << 20 // of packed rows that one task encodes
)

// folders holds packed rows by their folder, each folder's in order.
type folders struct {
	space  *spill.Space
	byName map[string]*held
	bytes  int // in memory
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
	f.extents, fs.bytes, f.rows = append(f.extents, stored), fs.bytes-len(f.rows), f.rows[:0]
	return err
}

func (fs *folders) keepWithin(bytes int) error {
	if fs.bytes <= bytes {
		return nil
	}
	for _, f := range fs.byName {
		if err := fs.store(f); err != nil {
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
			if err := fs.store(f); err != nil {
				return err
			}
		}
		f.extents, f.rows, fs.bytes = append(f.extents, from.extents...), append(f.rows, from.rows...), fs.bytes+len(from.rows)
	}
	return nil
}

func isKey(f table.Field) bool    { return f.Level > 0 }
func isStored(f table.Field) bool { return f.Level == 0 }

// gather is the task that packs the rows of a partition by folder.
func (w *writer) gather(_ *dag.Task, partition any) (any, error) {
	fs := &folders{space: w.space, byName: map[string]*held{}}
	keyPacking, rowPacking := packingOf(w.Fields, isKey), packingOf(w.Fields, isStored)
	keys, static := w.Keys(), w.staticLevels()
	byKey := map[string]*held{}
	var key []byte
	spare := allSpares.Get().(*spares)
	err := partition.(batches)(func(batch *column.Batch) error {
		for row := range batch.Rows {
			key = keyPacking.pack(key[:0], batch.Columns, row)
			f := byKey[string(key)]
			if f == nil {
				levels := slices.Clip(static)
				for _, i := range keys {
					levels = append(levels, levelAt(w.Fields[i], &batch.Columns[i], row))
				}
				f = fs.named(hive.Folder(levels))
				if byKey[string(key)] = f; f.rows == nil {
					f.rows = spare.take()
				}
			}
			before := len(f.rows)
			f.rows = rowPacking.pack(f.rows, batch.Columns, row)
			if fs.bytes += len(f.rows) - before; len(f.rows) >= mostHeld {
				if err := fs.store(f); err != nil {
					return w.blame(err)
				}
			}
		}
		return w.blame(fs.keepWithin(w.taskBytes))
	})
	if err != nil {
		return nil, err
	}
	for _, f := range fs.byName {
		if len(f.rows) >= leastSpilled {
			err = cmp.Or(err, fs.store(f))
		}
		spare.give(f.rows, w.taskBytes)
		f.rows = append([]byte(nil), f.rows...)
	}
	allSpares.Put(spare)
	return fs, w.blame(err)
}

// spares are the buffers that one task leaves to the next, which so need not grow its own.
type spares struct {
	buffers [][]byte
	bytes   int
}

var allSpares = sync.Pool{New: func() any { return new(spares) }}

func (s *spares) take() (buffer []byte) {
	if n := len(s.buffers); n > 0 {
		buffer, s.buffers = s.buffers[n-1], s.buffers[:n-1]
	}
	s.bytes -= cap(buffer)
	return buffer
}

func (s *spares) give(buffer []byte, most int) {
	if s.bytes+cap(buffer) <= most {
		s.buffers, s.bytes = append(s.buffers, buffer[:0]), s.bytes+cap(buffer)
	}
}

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
	all := &folders{space: w.space, byName: map[string]*held{}}
	merge := func(partition any) error {
		return cmp.Or(all.merge(partition.(*folders)), all.keepWithin(2*w.taskBytes))
	}
	if err := w.stream(dag.Map("partition "+w.Location, rdd, w.gather), merge, func() error { return nil }); err != nil {
		return err
	}
	tasks := all.runs()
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
