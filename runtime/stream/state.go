package stream

import (
	"errors"
	"fmt"
	"time"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/rdd"
)

// StateOptions set up a State.
type StateOptions struct {
	// Expiry, unless 0, removes a key that has had no change for so long.
	Expiry time.Duration

	// EventTime measures that by what [State.Advance] is told, and not by the batches' Time.
	EventTime bool

	// Partitions is 16 by default. It may differ from one run to the next, as may Expiry.
	Partitions int
}

// A State is a value for each key, kept from batch to batch and in the checkpoint.
type State[K comparable, V any] struct {
	store[K, V]
	options StateOptions
}

// NewState declares a state, which is empty at first.
func NewState[K comparable, V any](s *Stream, name string, options StateOptions) *State[K, V] {
	st := &State[K, V]{options: options}
	problem := st.init(s, options.Partitions, options.Expiry > 0)
	kind := fmt.Sprintf("a state from %s to %s", st.keys, st.values)
	if options.EventTime {
		kind += " that expires by event time"
	} else if st.timed {
		kind += " that expires by the clock"
	}
	s.declare(st, name, kind, problem,
		need(options.Expiry >= 0, "its Expiry must not be negative"),
		need(st.timed || !options.EventTime, "EventTime needs an Expiry"))
	return st
}

func (st *State[K, V]) due() int64 {
	if st.options.EventTime {
		return never
	}
	return st.dueAfter(st.expiry())
}

func (st *State[K, V]) expiry() int64 { return max(1, st.options.Expiry.Microseconds()) }

// Advance moves the time of a state with EventTime on to t, if that is later. Call it
// before UpdateStateByKey, whose changes count as made at that time.
func (st *State[K, V]) Advance(t time.Time) {
	if st.s.inBatch("Advance") == nil && st.s.fail(need(st.options.EventTime, "Advance is for a state with EventTime")) == nil {
		st.log.Time = max(st.log.Time, t.UnixMicro())
	}
}

// Changes are what one update did to a State. Each key is in at most one of them.
type Changes[K comparable, V any] struct {
	Updated rdd.Dataset[rdd.Pair[K, V]] // with their new values
	Deleted rdd.Dataset[K]              // by the function
	Expired rdd.Dataset[rdd.Pair[K, V]] // with their last values
}

// A fate is what became of a key.
type fate uint8

const (
	updated fate = iota
	deleted
	expired
)

type report[K, V any] struct {
	row  rdd.Pair[K, V]
	fate fate
}

// UpdateStateByKey applies each change in order, and then removes the keys that have
// expired. The function gets NULL for a new key, and deletes one by returning NULL.
//
// It does so at once, at a cost in proportion to those keys. If it fails, so do the
// datasets that it returns, and the batch.
func UpdateStateByKey[K comparable, V, U any](st *State[K, V], changes rdd.Dataset[rdd.Pair[K, U]], update indexed.Updater[K, V, U]) Changes[K, V] {
	reports, err := updateState(st, changes, update)
	if st.s.fail(err) != nil {
		reports = rdd.Failed[report[K, V]](st.s.c, err)
	}
	whose := func(f fate) rdd.Dataset[rdd.Pair[K, V]] {
		return rdd.MapBatches(reports, "stream.Changes", false, func(*rdd.Task) func([]report[K, V], []rdd.Pair[K, V]) []rdd.Pair[K, V] {
			return func(in []report[K, V], out []rdd.Pair[K, V]) []rdd.Pair[K, V] {
				for i := range in {
					if in[i].fate == f {
						out = append(out, in[i].row)
					}
				}
				return out
			}
		})
	}
	return Changes[K, V]{whose(updated), rdd.Keys(whose(deleted)), whose(expired)}
}

func updateState[K comparable, V, U any](st *State[K, V], changes rdd.Dataset[rdd.Pair[K, U]], update indexed.Updater[K, V, U]) (reports rdd.Dataset[report[K, V]], err error) {
	if err := st.s.inBatch("UpdateStateByKey"); err != nil {
		return reports, err
	}
	var now int64 // the stamp of a key is the time of its latest change
	if st.options.EventTime {
		now = st.log.Time
	} else if st.timed {
		now = st.s.batch.Time.UnixMicro()
	}
	settle := func(reports []report[K, V], key K, value *rdd.Null[V], changed, existed bool) ([]report[K, V], int64) {
		switch row := rdd.KV(key, value.V); {
		case !changed:
			reports, value.Valid = append(reports, report[K, V]{row, expired}), false
		case value.Valid:
			reports = append(reports, report[K, V]{row, updated})
		case existed:
			reports = append(reports, report[K, V]{row, deleted})
		}
		return reports, now
	}
	reports, err = step(&st.store, changes, rule[K, V, U, report[K, V]]{
		name: "stream.UpdateStateByKey", update: update, due: now - st.expiry(),
		settle: func(*rdd.Task) settler[K, V, report[K, V]] { return settle },
	})
	if err == nil && now == dawn && st.census.keys > 0 {
		err = errors.New("a state with EventTime has no time yet; call its Advance before UpdateStateByKey")
	}
	return reports, err
}

func (st *State[K, V]) indexed() indexed.Dataset[K, entry[V]] {
	return indexed.FromParts[K, entry[V]](rdd.Map(st.shards, func(o outcome) indexed.Part {
		return indexed.Part{V: steppedOf[K, V](o).table}
	}), st.partitioner)
}

// Len returns the number of keys.
func (st *State[K, V]) Len() int64 { return st.census.keys }

// Rows returns all keys and their values as they are now. Later updates do not reach it.
func (st *State[K, V]) Rows() rdd.Dataset[rdd.Pair[K, V]] {
	return rdd.MapValues(st.indexed().Rows(), func(e entry[V]) V { return e.value })
}

// LeftJoin returns each of the rows with the value that its key has now, or NULL. Only
// those keys are looked up.
func LeftJoin[K comparable, U, V any](rows rdd.Dataset[rdd.Pair[K, U]], st *State[K, V]) rdd.Dataset[rdd.Pair[K, rdd.Joined[U, rdd.Null[V]]]] {
	return rdd.MapValues(indexed.LeftJoin(rows, st.indexed()), func(j rdd.Joined[U, rdd.Null[entry[V]]]) rdd.Joined[U, rdd.Null[V]] {
		return rdd.Joined[U, rdd.Null[V]]{Left: j.Left, Right: rdd.Null[V]{V: j.Right.V.value, Valid: j.Right.Valid}}
	})
}
