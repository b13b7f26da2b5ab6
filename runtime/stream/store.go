package stream

import (
	"cmp"
	"errors"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream/internal/checkpoint"
	"github.com/rddc/rddc/runtime/stream/internal/codec"
)

// A store is keys and their values, which States and Windows are both made of.
//
// Its files are a log of puts and deletes. Applied in order they give each table its rows
// in the very order that it had, so not even a sum of floats can tell a restart. They say
// nothing of hashes, which a later release may change.
type store[K comparable, V any] struct {
	s *Stream
	schema[K, V]
	partitioner rdd.Partitioner[K]

	shards rdd.Dataset[outcome] // one in each partition
	census census

	log struct {
		Files    []checkpoint.File `json:"files,omitempty"`
		Snapshot int64             `json:"snapshot"` // the bytes that it had when it was last compacted
		Time     int64             `json:"time"`     // whatever that means to its owner
	}
}

// A shard is one version of one partition. If the store is timed, each key has a timer at
// or before its stamp. There may be others, for keys that have changed or gone.
type shard[K comparable, V any] struct {
	table  *indexed.Table[K, entry[V]]
	timers timers[K]
}

type entry[V any] struct {
	value V
	stamp int64
}

// A census is what the driver knows of some shards.
type census struct {
	keys, earliest int64
	logged         int64 // rows that the latest step adds to the log
}

// A schema is what tasks need to know of a store.
type schema[K comparable, V any] struct {
	keys   codec.Codec[K]
	values codec.Codec[V]
	timed  bool
}

func (st *store[K, V]) init(s *Stream, partitions int, timed bool) error {
	_, badKey := keyed.HasherFor[K]()
	keys, badKeyType := codec.For[K]()
	values, badValue := codec.For[V]()
	st.s, st.schema, st.log.Time = s, schema[K, V]{keys, values, timed}, dawn
	st.partitioner = rdd.HashPartitioner[K](cmp.Or(partitions, indexed.DefaultPartitions))
	st.shards = rdd.Failed[outcome](s.c, errors.New("a stream's state is known only once Run has read the checkpoint"))
	return errors.Join(cmp.Or(badKey, badKeyType), badValue,
		need(partitions >= 0 && partitions <= rdd.MaxPartitions, "its Partitions must be from 0 to 65536"))
}

func (st *store[K, V]) record() any { return &st.log }

func (st *store[K, V]) files() []checkpoint.File { return st.log.Files }

// dueAfter returns the time that is so long after the earliest timer.
func (st *store[K, V]) dueAfter(micros int64) int64 {
	return min(st.census.earliest, never-micros) + micros
}

// A row of the log is 0 and a key that is deleted, or 1, a key, its stamp and its value.
func (sc schema[K, V]) encode(c *chunker, key *K, e *entry[V]) (valueAt int) {
	if e == nil {
		c.Int(0)
		sc.keys.Put(&c.Encoder, key)
		return 0
	}
	c.Int(1)
	sc.keys.Put(&c.Encoder, key)
	c.Int(e.stamp)
	valueAt = len(c.Data)
	sc.values.Put(&c.Encoder, &e.value)
	return valueAt
}

func (sc schema[K, V]) decode(d *codec.Decoder, row *rdd.Pair[K, rdd.Null[entry[V]]]) {
	row.Value = rdd.Null[entry[V]]{Valid: d.Int() != 0}
	if sc.keys.Get(d, &row.Key); row.Value.Valid {
		row.Value.V.stamp = d.Int()
		sc.values.Get(d, &row.Value.V.value)
	}
}

func (st *store[K, V]) restore() error {
	sc := st.schema
	logged := rdd.Shuffle(decoded(st.s, st.log.Files, func(d *codec.Decoder, row *rdd.Pair[K, rdd.Null[entry[V]]]) { sc.decode(d, row) }), st.partitioner)
	return st.moveTo(rdd.Define(st.s.c, rdd.Definition[outcome]{
		Name:         "stream.Restore",
		Dependencies: []rdd.Dependency{logged},
		Compute: func(t *rdd.Task, emit func([]outcome) bool) error {
			var run edits[K, V]
			editor := new(indexed.Table[K, entry[V]]).Edit()
			for batch := range logged.Batches(t, t.Partition()) {
				for _, row := range batch {
					if !row.Value.Valid {
						run.deleted = append(run.deleted, row.Key)
						continue
					}
					if len(run.deleted) > 0 {
						run.apply(editor)
					}
					run.keys, run.entries = append(run.keys, row.Key), append(run.entries, row.Value.V)
				}
				run.apply(editor)
			}
			restored := shard[K, V]{table: editor.Table()}
			if sc.timed {
				restored.rearm()
			}
			emit([]outcome{{V: &stepped[K, V]{shard: restored}}})
			return nil
		},
	}))
}

// edits are puts, and then deletes.
type edits[K comparable, V any] struct {
	keys    []K
	entries []entry[V]
	deleted []K
	rows    []uint32
}

func (e *edits[K, V]) apply(editor *indexed.Editor[K, entry[V]]) {
	e.rows = editor.Insert(e.rows[:0], e.keys)
	editor.Set(e.rows, e.entries)
	editor.Delete(e.deleted)
	e.keys, e.entries, e.deleted = e.keys[:0], e.entries[:0], e.deleted[:0]
}

// rearm gives each key exactly one timer.
func (sh *shard[K, V]) rearm() {
	all := make([]timer[K], sh.table.Len())
	for row := range all {
		all[row] = timer[K]{sh.table.Value(uint32(row)).stamp, sh.table.Key(uint32(row))}
	}
	sh.timers = timers[K]{}.with(all)
}

// moveTo computes the store's next version, and cuts its lineage: the checkpoint takes the
// place of that, so no batch holds on to the one before. On a cluster that would send all of
// the state to scratch, so there it is cached, and cut only as any long lineage is.
func (st *store[K, V]) moveTo(next rdd.Dataset[outcome]) error {
	if st.s.c.Run().Scheduler.Remote == nil {
		next = next.Checkpoint()
	} else {
		next = next.Cache()
		defer st.shards.Uncache()
	}
	counts, err := derive(next, "stream.Census", func(o outcome, emit func([]census) bool) error {
		sh := steppedOf[K, V](o)
		emit([]census{{int64(sh.table.Len()), sh.timers.earliest(), sh.logged}})
		return nil
	}).Collect()
	if err != nil {
		return err
	}
	st.shards, st.census = next, census{earliest: never}
	for _, c := range counts {
		st.census = census{st.census.keys + c.keys, min(st.census.earliest, c.earliest), st.census.logged + c.logged}
	}
	return nil
}

// The log is compacted when it would have so many times the rows of the state, or the bytes
// of its last snapshot. The changes since that one have then paid for the next.
const (
	logGrowth  = 3
	spareRows  = 256
	spareBytes = 64 << 20
)

// extend adds a step's delta to the log, or else replaces the log by a snapshot.
func (st *store[K, V]) extend(delta chunks) (err error) {
	if st.census.logged == 0 {
		return nil
	}
	bytes, rows := checkpoint.Total(st.log.Files)
	if len(st.log.Files) > 0 && (rows+st.census.logged > logGrowth*st.census.keys+spareRows || bytes > logGrowth*st.log.Snapshot+spareBytes) {
		st.log.Files, delta = nil, st.snapshot()
	}
	files, err := st.s.write(delta)
	if err != nil {
		return err
	}
	if len(st.log.Files) == 0 {
		st.log.Snapshot, _ = checkpoint.Total(files)
	}
	st.log.Files, err = st.s.folder.Merge(st.s.batch.Number, append(st.log.Files, files...))
	return err
}

func (st *store[K, V]) snapshot() chunks {
	sc := st.schema
	return derive(st.shards, "stream.Snapshot", func(o outcome, emit func([]checkpoint.Chunk) bool) error {
		var c chunker
		table := steppedOf[K, V](o).table
		keys, entries := table.Keys(), table.Values()
		for i := range keys {
			sc.encode(&c, &keys[i], &entries[i])
			c.endRow()
		}
		emit(c.finish())
		return c.Err
	})
}
