package stream

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/working"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream/internal/checkpoint"
	"github.com/rddc/rddc/runtime/stream/internal/codec"
)

// A rule is how one batch changes a store. It touches the keys that the changes name, and
// those that are due, and no others.
type rule[K comparable, V, U, R any] struct {
	name   string
	update indexed.Updater[K, V, U]
	due    int64 // the latest stamp whose time has come

	// settle gives a task what it calls last for each of those keys.
	settle func(*rdd.Task) settler[K, V, R]
}

// A settler appends what is to be reported of a key, and returns the key's next stamp. It
// may change the value, or make it NULL.
type settler[K, V, R any] func(reports []R, key K, value *rdd.Null[V], changed, existed bool) (_ []R, stamp int64)

// stepped is a shard, with what the step that made it has for the log and for the user.
type stepped[K comparable, V any] struct {
	shard[K, V]
	delta   []checkpoint.Chunk
	logged  int64
	reports any // a slice
}

// An outcome holds a *stepped. Its type does not say so, for the reason that [indexed.Part] gives.
type outcome = rdd.ReadOnly[any]

func steppedOf[K comparable, V any](o outcome) *stepped[K, V] { return o.V.(*stepped[K, V]) }

// step applies changes to a store now, and returns the rule's reports.
func step[K comparable, V, U, R any](st *store[K, V], changes rdd.Dataset[rdd.Pair[K, U]], r rule[K, V, U, R]) (rdd.Dataset[R], error) {
	sc := st.schema
	shards, arrived := rdd.Narrow(st.shards), rdd.Shuffle(changes, st.partitioner)
	err := st.moveTo(rdd.Define(st.s.c, rdd.Definition[outcome]{
		Name:         r.name,
		Dependencies: []rdd.Dependency{shards, arrived},
		Compute: func(t *rdd.Task, emit func([]outcome) bool) (err error) {
			var result *stepped[K, V]
			mem.PoolFor[workspace[K, V]](nil).With(func(w *workspace[K, V]) {
				apply := rdd.Loop(t, r.update)
				for old := range shards.Read(t, t.Partition()) {
					w.begin(steppedOf[K, V](old).shard)
				}
				for batch := range arrived.Batches(t, t.Partition()) {
					numbers := w.Fetch(keyed.ColumnOf[K](batch))
					apply(w.Values, numbers, batch)
				}
				result, err = conclude(w, sc, r.due, r.settle(t))
				w.end()
			})
			if err == nil {
				emit([]outcome{{V: result}})
			}
			return err
		},
	}))
	if err == nil {
		err = st.extend(derive(st.shards, "stream.Delta", func(o outcome, emit func([]checkpoint.Chunk) bool) error {
			emit(steppedOf[K, V](o).delta)
			return nil
		}))
	}
	return derive(st.shards, r.name, func(o outcome, emit func([]R) bool) error {
		var own []R
		copier := deepcopy.For[R]()
		for batch := range slices.Chunk(steppedOf[K, V](o).reports.([]R), batchRows) {
			own = append(own[:0], batch...)
			if copier.DetachAll(own); !emit(own) {
				break
			}
		}
		return nil
	}), err
}

// A workspace is a task's own copy of the values that a step touches.
type workspace[K comparable, V any] struct {
	shard[K, V]
	working.Set[K, V]
	armed []timer[K]

	// For the keys that stay.
	keptRows []uint32
	kept     []entry[V]
}

func (w *workspace[K, V]) begin(old shard[K, V]) {
	w.shard = old
	w.Begin(old.table.Find, func(row uint32) V { return old.table.Value(row).value })
}

func (w *workspace[K, V]) end() {
	w.End()
	clear(w.kept)
	*w = workspace[K, V]{Set: w.Set, keptRows: w.keptRows[:0], kept: w.kept[:0]}
}

// fetchDue takes the timers up to a time. A key that changes often thus keeps one timer,
// which is only set again when it goes off too early.
func (w *workspace[K, V]) fetchDue(due int64) {
	var keys []K
	keys, w.timers = w.timers.upTo(due)
	// The timers' order depends on when the stream was restarted, and that of the rows does not.
	rows := w.table.Find(nil, keys)
	slices.Sort(rows)
	keys = keys[:0]
	for _, row := range slices.Compact(rows) {
		if row == indexed.Missing {
			break
		}
		if stamp := w.table.Value(row).stamp; stamp > due {
			w.armed = append(w.armed, timer[K]{stamp, w.table.Key(row)})
		} else {
			keys = append(keys, w.table.Key(row))
		}
	}
	for batch := range slices.Chunk(keys, batchRows) {
		w.Fetch(keyed.ColumnOf[K](batch))
	}
}

// conclude settles each key that has changed or is due, and makes the next version.
func conclude[K comparable, V, R any](w *workspace[K, V], sc schema[K, V], due int64, settle settler[K, V, R]) (*stepped[K, V], error) {
	changed := len(w.Rows)
	w.fetchDue(due)
	var (
		reports = make([]R, 0, len(w.Rows))
		log     chunker
		edited  edits[K, V]
		unarmed []K
		e       entry[V]
		back    codec.Decoder
	)
	keys := w.Keys()
	for i, row := range w.Rows {
		existed := row != indexed.Missing
		if reports, e.stamp = settle(reports, keys[i], &w.Values[i], i < changed, existed); !w.Values[i].Valid {
			if existed {
				edited.deleted = append(edited.deleted, keys[i])
			}
			continue
		}
		e.value = w.Values[i].V
		// The table gets the value as a restart would read it. That also frees its strings
		// from the input that they were cut from.
		if valueAt := sc.encode(&log, &keys[i], &e); !sc.values.Plain() && log.Err == nil {
			back.Data = log.Data[valueAt:]
			sc.values.Get(&back, &e.value)
		}
		if log.endRow(); log.Err != nil || back.Err != nil {
			return nil, fmt.Errorf("the value of the key %v: %w", keys[i], cmp.Or(log.Err, back.Err))
		}
		if existed {
			w.keptRows, w.kept = append(w.keptRows, row), append(w.kept, e)
		} else {
			edited.keys, edited.entries = append(edited.keys, keys[i]), append(edited.entries, e)
		}
		if sc.timed && (!existed || w.table.Value(row).stamp <= due || w.table.Value(row).stamp > e.stamp) {
			unarmed = append(unarmed, keys[i])
		}
	}
	for i := range edited.deleted {
		sc.encode(&log, &edited.deleted[i], nil)
		log.endRow()
	}
	logged := len(w.kept) + len(edited.keys) + len(edited.deleted)
	return &stepped[K, V]{w.writeBack(&edited, unarmed), log.finish(), int64(logged), reports}, log.Err
}

func (w *workspace[K, V]) writeBack(edited *edits[K, V], unarmed []K) shard[K, V] {
	editor := w.table.Edit()
	editor.Grow(len(edited.keys))
	editor.Set(w.keptRows, w.kept)
	edited.apply(editor)
	next := shard[K, V]{table: editor.Table()}
	for _, row := range next.table.Find(nil, unarmed) { // whose keys have memory of their own
		w.armed = append(w.armed, timer[K]{next.table.Value(row).stamp, next.table.Key(row)})
	}
	if next.timers = w.timers.with(w.armed); next.timers.count() > 2*next.table.Len()+spareRows {
		next.rearm()
	}
	return next
}
