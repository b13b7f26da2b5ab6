package indexed

import (
	"github.com/rddc/rddc/runtime/internal/deepcopy"
	"github.com/rddc/rddc/runtime/rdd"
)

// Join returns each of the rows whose key is in d, with its value there. Only the rows
// move, and only their keys are looked up. The result is partitioned as d is.
func Join[K comparable, U, V any](rows rdd.Dataset[rdd.Pair[K, U]], d Dataset[K, V]) rdd.Dataset[rdd.Pair[K, rdd.Joined[U, V]]] {
	return join("indexed.Join", rows, d, false, func(v V) V { return v })
}

// LeftJoin is [Join] with also the rows whose key is not in d.
func LeftJoin[K comparable, U, V any](rows rdd.Dataset[rdd.Pair[K, U]], d Dataset[K, V]) rdd.Dataset[rdd.Pair[K, rdd.Joined[U, rdd.Null[V]]]] {
	return join("indexed.LeftJoin", rows, d, true, func(v V) rdd.Null[V] { return rdd.Some(v) })
}

func join[K comparable, U, V, R any](name string, rows rdd.Dataset[rdd.Pair[K, U]], d Dataset[K, V], keepsAll bool, matched func(V) R) rdd.Dataset[rdd.Pair[K, rdd.Joined[U, R]]] {
	type result = rdd.Pair[K, rdd.Joined[U, R]]
	probes := rdd.Shuffle(rows, d.partitioner)
	return rdd.AssumePartitioned(overTables(d, name, probes, func(t *rdd.Task, table *Table[K, V], emit func([]result) bool) {
		var (
			keys  []K
			found []uint32
			out   []result
		)
		copier := deepcopy.For[R]()
		for batch := range probes.Batches(t, t.Partition()) {
			keys, out = keys[:0], out[:0]
			for i := range batch {
				keys = append(keys, batch[i].Key)
			}
			found = table.Find(found[:0], keys)
			for i, row := range found {
				if row != Missing || keepsAll {
					out = append(out, result{Key: keys[i], Value: rdd.Joined[U, R]{Left: batch[i].Value}})
				}
				if row != Missing {
					right := &out[len(out)-1].Value.Right
					*right = matched(table.Value(row))
					copier.Detach(right)
				}
			}
			if !emit(out) {
				return
			}
		}
	}), d.partitioner)
}
