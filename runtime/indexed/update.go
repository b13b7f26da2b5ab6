package indexed

import (
	"sync"

	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/internal/mem"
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
	workingSets := &sync.Pool{New: func() any { return &workingSet[K, V]{numbers: hasherFor[K]().NewTable(), copier: deepcopy.For[V]()} }}
	return FromParts[K, V](overTables(d, "indexed.Update", arrived, func(t *rdd.Task, table *Table[K, V], emit func([]Part) bool) {
		w, apply := workingSets.Get().(*workingSet[K, V]), rdd.Loop(t, update)
		w.reset(table)
		for batch := range arrived.Batches(t, t.Partition()) {
			numbers := w.fetch(keyed.ColumnOf[K](batch))
			apply(w.values, numbers, batch)
		}
		table = w.writeBack()
		workingSets.Put(w)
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

// A workingSet is a task's own copy of the values that its changes name. However often a
// key changes, the table is read and written once for it.
type workingSet[K comparable, V any] struct {
	table   *Table[K, V]
	numbers keyed.Table[K]
	copier  *deepcopy.Copier[V]

	// By number.
	rows   []uint32
	values []rdd.Null[V]
}

func (w *workingSet[K, V]) reset(table *Table[K, V]) {
	clear(w.values)
	w.table, w.rows, w.values = table, w.rows[:0], w.values[:0]
	w.numbers.Reset(false)
}

// fetch returns the number of each key.
func (w *workingSet[K, V]) fetch(keys keyed.Column[K]) []uint32 {
	numbers, known := w.numbers.Insert(keys), len(w.rows)
	added := w.numbers.Keys()[known:]
	w.rows = w.table.Find(mem.Grow(w.rows, len(added)), added)
	w.values = mem.Grow(w.values, len(added))[:len(w.rows)]
	for i := known; i < len(w.rows); i++ {
		if w.rows[i] != Missing {
			w.values[i] = rdd.Some(w.table.Value(w.rows[i]))
			w.copier.Detach(&w.values[i].V)
		}
	}
	return numbers
}

func (w *workingSet[K, V]) writeBack() *Table[K, V] {
	if len(w.rows) == 0 {
		return w.table
	}
	keys, added := w.numbers.Keys(), 0
	var deleted []K
	for i, value := range w.values {
		if value.Valid && w.rows[i] == Missing {
			added++
		} else if !value.Valid && w.rows[i] != Missing {
			deleted = append(deleted, keys[i])
		}
	}
	e := w.table.Edit()
	e.Grow(added)
	e.table.values.expect(len(keys)-added, added)
	var (
		newKeys   []K
		newValues []V
		newRows   []uint32
	)
	for i, value := range w.values {
		if value.Valid && w.rows[i] == Missing {
			newKeys, newValues = append(newKeys, keys[i]), append(newValues, value.V)
		} else if value.Valid {
			e.table.values.set(int(w.rows[i]), value.V)
		}
		if len(newKeys) == batchRows || i == len(w.values)-1 {
			newRows = e.Insert(newRows[:0], newKeys)
			e.Set(newRows, newValues)
			newKeys, newValues = newKeys[:0], newValues[:0]
		}
	}
	e.Delete(deleted) // last, because it moves rows
	return e.Table()
}
