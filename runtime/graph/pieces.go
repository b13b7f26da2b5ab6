package graph

import (
	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/ranksort"
	"github.com/rddc/rddc/runtime/rdd"
)

// This file has the two shapes of dataset that graphs are made of: one piece in each
// partition, and letters from one partition to another.

type table[V any] = indexed.Table[int64, V]

// A box holds any piece or letter. With one type of row for all, a program compiles the
// code of a dataset once, and not for each kind of piece in each type of graph.
type box = indexed.Part

// pieces is a dataset with one T in each partition.
type pieces[T any] struct{ boxes rdd.Dataset[box] }

func tablesOf[V any](vertices indexed.Dataset[int64, V]) pieces[*table[V]] {
	return pieces[*table[V]]{vertices.Parts()}
}

func (d pieces[T]) ctx() *rdd.Ctx     { return d.boxes.Ctx() }
func (d pieces[T]) cached() pieces[T] { return pieces[T]{d.boxes.Cache()} }

// An input is a dependency on pieces. A piece that no task asks for is never computed.
type input[T any] struct{ rdd.Dependency }

func use[T any](d pieces[T]) input[T] { return input[T]{rdd.Narrow(d.boxes)} }

// own returns the piece of the task's partition.
func (in input[T]) own(t *rdd.Task) T { return ownBox(t, in.Dependency).(T) }

func ownBox(t *rdd.Task, d rdd.Dependency) (content any) {
	for batch := range d.(*rdd.NarrowDependency[box]).Batches(t, t.Partition()) {
		content = batch[0].V
	}
	return content
}

// define returns a piece for each partition of the dependencies.
func define[T any](c *rdd.Ctx, name string, dependencies []rdd.Dependency, compute func(*rdd.Task) T) pieces[T] {
	return pieces[T]{rdd.Define(c, rdd.Definition[box]{
		Name:         name,
		Dependencies: dependencies,
		Compute: func(t *rdd.Task, emit func([]box) bool) error {
			emit([]box{{V: compute(t)}})
			return nil
		},
	})}
}

func mapPieces[T, U any](d pieces[T], name string, f func(*rdd.Task, T) U) pieces[U] {
	in := use(d)
	return define(d.ctx(), name, []rdd.Dependency{in}, func(t *rdd.Task) U { return f(t, in.own(t)) })
}

// summarise computes the pieces, and returns f of each.
func summarise[T, U any](d pieces[T], f func(T) U) (summaries []U, err error) {
	boxes, err := rdd.Map(d.boxes, func(b box) box { return box{V: f(b.V.(T))} }).Collect()
	for _, b := range boxes {
		summaries = append(summaries, b.V.(U))
	}
	return summaries, err
}

type letter = rdd.Pair[int, box]

// direct is the partitioner whose keys are the numbers of partitions.
type direct int

func (n direct) Partitions() int           { return int(n) }
func (direct) Partition(partition int) int { return partition }

// A mailbox is a dependency on the letters that are addressed to a task's partition.
type mailbox[T any] struct{ rdd.Dependency }

// post has each partition of the dependencies write to any of n others.
func post[T any](c *rdd.Ctx, name string, n int, dependencies []rdd.Dependency, write func(t *rdd.Task, send func(to int, content T))) mailbox[T] {
	return mailbox[T]{rdd.Shuffle(rdd.Define(c, rdd.Definition[letter]{
		Name:         name,
		Dependencies: dependencies,
		Compute: func(t *rdd.Task, emit func([]letter) bool) error {
			var letters []letter
			write(t, func(to int, content T) { letters = append(letters, rdd.KV(to, box{V: content})) })
			emit(letters)
			return nil
		},
	}), direct(n))}
}

// letters returns the task's letters, in the order of the partitions that wrote them.
func (m mailbox[T]) letters(t *rdd.Task) (contents []T) {
	for letter := range m.Dependency.(*rdd.ShuffleDependency[int, box]).Read(t, t.Partition()) {
		contents = append(contents, letter.Value.V.(T))
	}
	return contents
}

// pick returns the values at some places, in the memory of to if it has room.
func pick[T any](to, values []T, places []uint32) []T {
	to = mem.Sized(to, len(places))
	for i, place := range places {
		to[i] = values[place]
	}
	return to
}

// grouping is [ranksort.Count] for n groups. The starts, with the end, are right once all members have been placed.
func grouping(n int, groups ...[]uint32) (starts, next []uint32) {
	starts = mem.Make[uint32](n + 2)
	return starts[:n+1], ranksort.Count(starts, groups...)
}

// upTo returns the numbers below n.
func upTo(n int) []uint32 {
	numbers := mem.Make[uint32](n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}
