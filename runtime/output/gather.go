package output

import (
	"slices"

	"github.com/rddc/rddc/runtime/column"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/hive"
	"github.com/rddc/rddc/runtime/internal/spill"
)

// This file is the first step of a write to key=value folders: tasks sort rows by their folder.

// A folder's rows go to the driver unless they are this many bytes. It spills them with
// those of other tasks, or thousands of folders would make millions of tiny extents.
const leastSpilled = 64 << 10

// A sheaf is as many consecutive rows as a task has memory for, by folder. A folder is
// among either the large or the small.
type sheaf struct {
	large map[string]spill.Extent
	small spill.Parcel // names and rows in turn, each after its length
}

// A gatherer packs rows by folder. It passes from task to task, for its buffers.
type gatherer struct {
	byKey, byName map[string]*held
	bytes         int
	key           []byte
	recent        [1 << 12]recentKey

	spares     [][]byte
	spareBytes int
}

// A recentKey spares the map where the folders are named by one number, such as a date.
type recentKey struct {
	n      int64
	folder *held
}

func newGatherer() *gatherer {
	return &gatherer{byKey: map[string]*held{}, byName: map[string]*held{}}
}

// gather is the task that makes sheaves of a partition.
func (w *writer) gather(_ *dag.Task, partition any) (any, error) {
	g, keyPacking, rowPacking := w.gatherers.take(newGatherer), packingOf(w.Fields, isKey), packingOf(w.Fields, isStored)
	keys, static := w.Keys(), w.staticLevels()
	var sheaves []sheaf
	bind := func(last bool) error {
		s, err := g.bind(w.space, 2*w.taskBytes)
		if err == nil && !last {
			err = s.small.Store(w.space)
		}
		sheaves = append(sheaves, s)
		return w.blame(err)
	}
	find := func(batch *column.Batch, row int) *held {
		g.key = keyPacking.pack(g.key[:0], batch.Columns, row)
		if f := g.byKey[string(g.key)]; f != nil {
			return f
		}
		levels := slices.Clip(static)
		for _, i := range keys {
			levels = append(levels, levelAt(w.Fields[i], &batch.Columns[i], row))
		}
		return g.open(hive.Folder(levels))
	}
	partition.(batches)(func(batch *column.Batch) error {
		first := &batch.Columns[keys[0]]
		for row := range batch.Rows {
			var f *held
			if len(keys) > 1 || len(first.Ints) == 0 || first.Nulls != nil && first.Nulls[row] {
				f = find(batch, row)
			} else if n, known := first.Ints[row], &g.recent[uint64(first.Ints[row])%uint64(len(g.recent))]; known.n == n && known.folder != nil {
				f = known.folder
			} else {
				f = find(batch, row)
				*known = recentKey{n, f}
			}
			before := len(f.rows)
			f.rows = rowPacking.pack(f.rows, batch.Columns, row)
			g.bytes += len(f.rows) - before
		}
		if g.bytes < w.taskBytes {
			return nil
		}
		return bind(false)
	})
	if err := bind(true); err != nil {
		return nil, err
	}
	w.gatherers.give(g)
	return sheaves, nil
}

// open returns the folder of the key at hand.
func (g *gatherer) open(name string) *held {
	f := g.byName[name]
	if f == nil {
		f = new(held)
		if n := len(g.spares); n > 0 {
			f.rows, g.spares = g.spares[n-1], g.spares[:n-1]
		}
		g.byName[name], g.bytes, g.spareBytes = f, g.bytes+2*len(name)+128, g.spareBytes-cap(f.rows)
	}
	g.byKey[string(g.key)] = f
	return f
}

// bind takes all rows out of g, which keeps at most so many bytes of their buffers.
func (g *gatherer) bind(space *spill.Space, most int) (s sheaf, err error) {
	s.large, s.small.Held = map[string]spill.Extent{}, spill.NewBuffer()
	for name, f := range g.byName {
		if len(f.rows) < leastSpilled {
			s.small.Held = appendText(appendText(s.small.Held, name), f.rows)
		} else if s.large[name], err = space.Store(f.rows); err != nil {
			return s, err
		}
		if g.spareBytes+cap(f.rows) <= most {
			g.spares, g.spareBytes = append(g.spares, f.rows[:0]), g.spareBytes+cap(f.rows)
		}
	}
	clear(g.recent[:])
	clear(g.byKey)
	clear(g.byName)
	g.bytes = 0
	return s, nil
}
