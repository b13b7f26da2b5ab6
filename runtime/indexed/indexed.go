// Package indexed is a dataset of distinct keys with a hash index in each partition. A
// join or an update touches only the keys that it names. An update gives a new version,
// which shares all unchanged memory with the old one, and both stay valid.
package indexed

import (
	"errors"

	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/internal/keyed"
	"github.com/rddc/rddc/runtime/rdd"
)

// DefaultPartitions is how many partitions a Dataset has if it is given no Partitioner.
const DefaultPartitions = 16

// A Dataset is one version of a map from keys to values. It is lazy, and is cached once
// an action has computed it. A lost partition is recomputed from the version before.
type Dataset[K comparable, V any] struct {
	parts       rdd.Dataset[Part]
	partitioner rdd.Partitioner[K]
}

// A Part is the one row of each partition of [Dataset.Parts]. It holds a *Table[K, V]. Its
// own type does not say so, because Go takes long to compile each new type of dataset.
type Part = rdd.ReadOnly[any]

// New returns an empty Dataset. The partitioner may be nil.
func New[K comparable, V any](c *rdd.Ctx, p rdd.Partitioner[K]) Dataset[K, V] {
	if p == nil {
		p = rdd.HashPartitioner[K](DefaultPartitions)
	}
	// A shuffle of nothing checks the partitioner and the keys' type, and copies the former.
	none := rdd.PartitionBy(rdd.Parallelize[rdd.Pair[K, V]](c, nil), p)
	_, err := keyed.HasherFor[K]()
	if _, failed := none.RDD(); failed != nil {
		err = failed
	}
	if err != nil {
		return Dataset[K, V]{rdd.Failed[Part](c, err), p}
	}
	p = rdd.PartitionerOf(none)
	return Dataset[K, V]{rdd.Define(c, rdd.Definition[Part]{
		Name:       "indexed.New",
		Partitions: func() (int, error) { return p.Partitions(), nil },
		Compute: func(_ *rdd.Task, emit func([]Part) bool) error {
			emit([]Part{{V: new(Table[K, V])}})
			return nil
		},
	}), p}
}

// From indexes rows. Of those with the same key, the last counts. With a nil partitioner
// it uses that of the rows, if they were given one.
func From[K comparable, V any](rows rdd.Dataset[rdd.Pair[K, V]], p rdd.Partitioner[K]) Dataset[K, V] {
	if p == nil {
		p = rdd.PartitionerOf(rows)
	}
	return New[K, V](rows.Ctx(), p).Put(rows)
}

// FromParts is for an operator of your own. Each partition of parts must be one table,
// of the keys that p puts there. It caches them.
func FromParts[K comparable, V any](parts rdd.Dataset[Part], p rdd.Partitioner[K]) Dataset[K, V] {
	return Dataset[K, V]{parts.Cache(), p}
}

// Parts returns the tables, one in each partition.
func (d Dataset[K, V]) Parts() rdd.Dataset[Part] { return d.parts }

// Partitioner returns where the keys are. Rows that it has placed meet d with no shuffle.
func (d Dataset[K, V]) Partitioner() rdd.Partitioner[K] { return d.partitioner }

// Uncache frees the memory that this version shares with no other. The version stays
// valid, and is recomputed if it is needed.
func (d Dataset[K, V]) Uncache() { d.parts.Uncache() }

// Checkpoint computes d now, and returns it without its lineage, and so without its hold
// on earlier versions.
func (d Dataset[K, V]) Checkpoint() Dataset[K, V] {
	return Dataset[K, V]{d.parts.Checkpoint(), d.partitioner}
}

// Count returns the number of keys. It reads none of them.
func (d Dataset[K, V]) Count() (int64, error) {
	return rdd.Aggregate(d.parts, 0, func(n int64, part Part) int64 { return n + int64(part.V.(*Table[K, V]).Len()) }, func(a, b int64) int64 { return a + b })
}

// Get returns the value of a key, or NULL. It computes only that key's partition.
func (d Dataset[K, V]) Get(key K) (rdd.Null[V], error) {
	tables := rdd.Narrow(d.parts)
	found, err := rdd.Define(d.parts.Ctx(), rdd.Definition[rdd.Pair[K, V]]{
		Name:         "indexed.Get",
		Dependencies: []rdd.Dependency{tables},
		Partitions:   func() (int, error) { return 1, nil },
		Compute: func(t *rdd.Task, emit func([]rdd.Pair[K, V]) bool) error {
			for part := range tables.Read(t, d.partitioner.Partition(key)) {
				table := part.V.(*Table[K, V])
				if row := table.Find(nil, []K{key})[0]; row != Missing {
					emit([]rdd.Pair[K, V]{rdd.KV(key, rdd.Capture(table.Value(row)))})
				}
			}
			return nil
		},
	}).Collect()
	if len(found) == 0 {
		return rdd.Null[V]{}, err
	}
	return rdd.Some(found[0].Value), nil
}

// Rows returns all keys and values, partitioned as d is.
func (d Dataset[K, V]) Rows() rdd.Dataset[rdd.Pair[K, V]] {
	return rdd.AssumePartitioned(overTables(d, "indexed.Rows", nil, func(_ *rdd.Task, table *Table[K, V], emit func([]rdd.Pair[K, V]) bool) {
		size, copier := min(table.Len(), batchRows), deepcopy.For[V]()
		keys, values, pairs := make([]K, size), make([]V, size), make([]rdd.Pair[K, V], size)
		for from, wanted := 0, true; wanted && from < table.Len(); from += size {
			n := min(size, table.Len()-from)
			table.keys.read(keys[:n], from)
			table.values.read(values[:n], from)
			copier.DetachAll(values[:n])
			for i, key := range keys[:n] {
				pairs[i] = rdd.KV(key, values[i])
			}
			wanted = emit(pairs[:n])
		}
	}), d.partitioner)
}

// overTables defines a dataset with a partition for each table. It may read one other.
func overTables[K comparable, V, R any](d Dataset[K, V], name string, other rdd.Dependency, compute func(*rdd.Task, *Table[K, V], func([]R) bool)) rdd.Dataset[R] {
	tables := rdd.Narrow(d.parts)
	dependencies := []rdd.Dependency{tables}
	if other != nil {
		dependencies = append(dependencies, other)
	}
	return rdd.Define(d.parts.Ctx(), rdd.Definition[R]{
		Name:         name,
		Dependencies: dependencies,
		Compute: func(t *rdd.Task, emit func([]R) bool) error {
			var parts []Part
			for part := range tables.Read(t, t.Partition()) {
				parts = append(parts, part)
			}
			if len(parts) != 1 || tables.Partitions() != d.partitioner.Partitions() {
				return errors.New("an indexed dataset needs exactly one table for each partition of its partitioner")
			}
			compute(t, parts[0].V.(*Table[K, V]), emit)
			return nil
		},
	})
}
