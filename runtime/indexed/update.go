package indexed

import (
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/working"
	"github.com/rddc/rddc/runtime/rdd"
)

// An Updater gives a key's value after a change. NULL stands for a key that is not there,
// so to return it deletes the key. It may change its arguments.
type Updater[K comparable, V, U any] func(key K, value rdd.Null[V], change U) rdd.Null[V]

// Loop is for [rdd.Loop]. It applies each change to the value under its number.
func (update Updater[K, V, U]) Loop() func(values []rdd.Null[V], numbers []uint32, changes []rdd.Pair[K, U]) {
	return func(values []rdd.Null[V], numbers []uint32, changes []rdd.Pair[K, U]) {
		changes = changes[:len(numbers)]
		for i, number := range numbers {
			values[number] = update(changes[i].Key, values[number], changes[i].Value)
		}
	}
}

// Update returns the version in which each change has been applied, in order.
func Update[K comparable, V, U any](d Dataset[K, V], changes rdd.Dataset[rdd.Pair[K, U]], update Updater[K, V, U]) Dataset[K, V] {
	arrived := rdd.Shuffle(changes, d.partitioner)
	return FromParts[K, V](overTables(d, "indexed.Update", arrived, func(t *rdd.Task, table *Table[K, V], emit func([]Part) bool) {
		mem.PoolFor[working.Set[K, V]](nil).With(func(w *working.Set[K, V]) {
			apply := rdd.Loop(t, update)
			w.Begin(table.Find, table.Value)
			for batch := range arrived.Batches(t, t.Partition()) {
				numbers := w.Fetch(keyed.ColumnOf[K](batch))
				apply(w.Values, numbers, batch)
			}
			table = writeBack(table, w)
			w.End()
		})
		emit([]Part{{V: table}})
	}), d.partitioner)
}

// Put returns the version that has the given rows. Of those with the same key, the last counts.
func (d Dataset[K, V]) Put(rows rdd.Dataset[rdd.Pair[K, V]]) Dataset[K, V] {
	return Update(d, rows, func(_ K, _ rdd.Null[V], value V) rdd.Null[V] { return rdd.Some(value) })
}

// Delete returns the version without the given keys.
func (d Dataset[K, V]) Delete(keys rdd.Dataset[K]) Dataset[K, V] {
	changes := rdd.Map(keys, func(key K) rdd.Pair[K, struct{}] { return rdd.KV(key, struct{}{}) })
	return Update(d, changes, func(K, rdd.Null[V], struct{}) rdd.Null[V] { return rdd.Null[V]{} })
}

func writeBack[K comparable, V any](table *Table[K, V], w *working.Set[K, V]) *Table[K, V] {
	if len(w.Rows) == 0 {
		return table
	}
	keys, added := w.Keys(), 0
	var deleted []K
	for i, value := range w.Values {
		if value.Valid && w.Rows[i] == Missing {
			added++
		} else if !value.Valid && w.Rows[i] != Missing {
			deleted = append(deleted, keys[i])
		}
	}
	e := table.Edit()
	e.Grow(added)
	e.table.values.expect(len(keys)-added, added)
	var (
		newKeys   []K
		newValues []V
		newRows   []uint32
	)
	for i, value := range w.Values {
		if value.Valid && w.Rows[i] == Missing {
			newKeys, newValues = append(newKeys, keys[i]), append(newValues, value.V)
		} else if value.Valid {
			e.table.values.set(int(w.Rows[i]), value.V)
		}
		if len(newKeys) == batchRows || i == len(w.Values)-1 {
			newRows = e.Insert(newRows[:0], newKeys)
			e.Set(newRows, newValues)
			newKeys, newValues = newKeys[:0], newValues[:0]
		}
	}
	e.Delete(deleted) // last, because it moves rows
	return e.Table()
}
