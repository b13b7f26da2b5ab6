package rdd_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
)

// show runs a job and prints its rows. It binds the job to its own function, which in
// a program is left to "go generate".
func show[T any](build func(*rdd.Ctx) rdd.Dataset[T]) {
	driver := func(c *rdd.Ctx, _ struct{}) ([]T, error) { return build(c).Collect() }
	job := rdd.NewJob(driver)
	job.Bind(driver, nil)
	rows, err := job.Run(context.Background(), nil, struct{}{})
	if err != nil {
		fmt.Println(err)
	}
	for _, row := range rows {
		fmt.Println(row)
	}
}

func ExampleReduceByKey() {
	show(func(c *rdd.Ctx) rdd.Dataset[rdd.Pair[string, int]] {
		words := rdd.FlatMap(rdd.Parallelize(c, []string{"to be or", "not to be"}), strings.FieldsSeq)
		ones := rdd.Map(words, func(w string) rdd.Pair[string, int] { return rdd.KV(w, 1) })
		counts := rdd.ReduceByKey(ones, func(a, b int) int { return a + b })
		return rdd.SortBy(counts, func(p rdd.Pair[string, int]) string { return p.Key })
	})
	// Output:
	// {be 2}
	// {not 1}
	// {or 1}
	// {to 2}
}

func ExampleLeftJoin() {
	show(func(c *rdd.Ctx) rdd.Dataset[string] {
		people := rdd.Parallelize(c, []rdd.Pair[int, string]{rdd.KV(1, "Ada"), rdd.KV(2, "Brian")})
		towns := rdd.Parallelize(c, []rdd.Pair[int, string]{rdd.KV(1, "London")})
		lines := rdd.Map(rdd.Values(rdd.LeftJoin(people, towns)), func(j rdd.Joined[string, rdd.Null[string]]) string {
			return j.Left + ": " + j.Right.Or("unknown")
		})
		return lines.SortFunc(strings.Compare)
	})
	// Output:
	// Ada: London
	// Brian: unknown
}

// mapReduce is all of the MapReduce model.
func mapReduce[T any, K comparable, V, R any](input rdd.Dataset[T], mapper func(T) iter.Seq[rdd.Pair[K, V]], reducer func(K, []V) R) rdd.Dataset[R] {
	groups := rdd.GroupByKey(rdd.FlatMap(input, mapper))
	return rdd.Map(groups, func(g rdd.Pair[K, []V]) R { return reducer(g.Key, g.Value) })
}

// An inverted index, as a MapReduce job.
func Example_mapReduce() {
	type text = rdd.Pair[string, string]
	show(func(c *rdd.Ctx) rdd.Dataset[string] {
		documents := rdd.Parallelize(c, []text{rdd.KV("a.txt", "red fox"), rdd.KV("b.txt", "red red hen")})
		return mapReduce(documents, func(document text) iter.Seq[text] {
			return func(yield func(text) bool) {
				for word := range strings.FieldsSeq(document.Value) {
					if !yield(rdd.KV(word, document.Key)) {
						return
					}
				}
			}
		}, func(word string, names []string) string {
			return fmt.Sprint(word, " ", slices.Compact(names))
		}).SortFunc(strings.Compare)
	})
	// Output:
	// fox [a.txt]
	// hen [b.txt]
	// red [a.txt b.txt]
}

// asOfJoin gives each trade the latest price of its symbol at or before its time.
func asOfJoin(trades rdd.Dataset[rdd.Pair[string, int]], quotes rdd.Dataset[rdd.Pair[string, quote]]) rdd.Dataset[rdd.Pair[string, quote]] {
	p := rdd.RangePartitioner("M")
	left, right := rdd.Shuffle(trades, p), rdd.Shuffle(quotes, p)
	joined := rdd.Define(trades.Ctx(), rdd.Definition[rdd.Pair[string, quote]]{
		Name:         "as-of join",
		Dependencies: []rdd.Dependency{left, right},
		Compute: func(t *rdd.Task, emit func([]rdd.Pair[string, quote]) bool) error {
			history := map[string][]quote{}
			for q := range right.Read(t, t.Partition()) {
				history[q.Key] = append(history[q.Key], q.Value) // in their order, which is by time
			}
			var out []rdd.Pair[string, quote]
			for batch := range left.Batches(t, t.Partition()) {
				out = out[:0]
				for _, trade := range batch {
					quotes := history[trade.Key]
					later, _ := slices.BinarySearchFunc(quotes, trade.Value+1, func(q quote, time int) int { return q.Time - time })
					if later > 0 {
						out = append(out, rdd.KV(trade.Key, quote{trade.Value, quotes[later-1].Price}))
					}
				}
				if !emit(out) {
					break
				}
			}
			return nil
		},
	})
	return rdd.AssumePartitioned(joined, p)
}

type quote struct{ Time, Price int }

// A join of our own, on the low-level interface.
func ExampleDefine() {
	show(func(c *rdd.Ctx) rdd.Dataset[rdd.Pair[string, quote]] {
		trades := rdd.Parallelize(c, []rdd.Pair[string, int]{rdd.KV("ZED", 4), rdd.KV("ACME", 2), rdd.KV("ACME", 9)})
		quotes := rdd.Parallelize(c, []rdd.Pair[string, quote]{
			rdd.KV("ACME", quote{1, 100}), rdd.KV("ZED", quote{4, 7}), rdd.KV("ACME", quote{5, 103}),
		})
		return asOfJoin(trades, quotes)
	})
	// Output:
	// {ACME {2 100}}
	// {ACME {9 103}}
	// {ZED {4 7}}
}
