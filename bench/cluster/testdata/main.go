// This program has a job of each kind that a cluster must run unchanged.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/rddc/rddc/runtime/graph"
	"github.com/rddc/rddc/runtime/ml"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/stream"
)

var (
	shortest = flag.Int("shortest", 0, "the shortest word that counts")
	slow     = flag.String("slow", "", "a file that one attempt at a task takes, and then hangs")
)

func counts(word string) bool { return len(word) >= *shortest }

func matching(pattern string) func(string) bool {
	re := regexp.MustCompile(pattern)
	return func(word string) bool { return re.MatchString(word) }
}

type count = rdd.Pair[string, int]

// WordCount has a flag, a function that a call makes, and a counter.
var WordCount = rdd.NewJob(func(c *rdd.Ctx, path string) (any, error) {
	seen := rdd.NewCounter(c)
	words := rdd.Filter(rdd.Filter(rdd.FlatMap(rdd.ReadLines(c, path), strings.FieldsSeq), counts), matching("[1-7]$"))
	ones := rdd.Map(words, func(w string) count { seen.Add(1); return rdd.KV(w, 1) })
	totals := rdd.ReduceByKey(ones, func(a, b int) int { return a + b })
	top, err := rdd.SortByDescending(totals, func(p count) int { return p.Value }).Take(20)
	return []any{top, seen.Value()}, err
})

func mix(n int64) int64 { return int64(uint64(n) * 0x9E3779B97F4A7C15 >> 40) }

// PageRank keeps its edges and its ranks cached.
var PageRank = rdd.NewJob(func(c *rdd.Ctx, vertices int64) (any, error) {
	edges := rdd.Map(rdd.Range(c, 0, 8*vertices), func(n int64) graph.Edge[struct{}] {
		return graph.Edge[struct{}]{Source: n % vertices, Target: mix(n) % (1 + n%vertices)}
	})
	ranks := graph.PageRank(graph.FromEdges(edges, 0, graph.Partitions(8)), graph.Ranking{Rounds: 8}).Vertices()
	return ranks.Top(5, func(a, b rdd.Pair[int64, float64]) int { return int((a.Value - b.Value) * 1e12) })
})

// KMeans sends its centres anew in each round.
var KMeans = rdd.NewJob(func(c *rdd.Ctx, n int64) (any, error) {
	points := ml.From(rdd.Range(c, 0, n), 2, func(i int64, x []float64) float64 {
		x[0], x[1] = float64(i%3*10)+float64(mix(i)%100)/20, float64(mix(i+n)%100)/20
		return 0
	})
	return ml.KMeans(points, ml.KMeansOptions{K: 3, Rounds: 5})
})

// Wide is one stage of so many partitions.
var Wide = rdd.NewJob(func(c *rdd.Ctx, n int) (any, error) {
	return rdd.Define(c, rdd.Definition[int]{
		Partitions: func() (int, error) { return n, nil },
		Compute: func(t *rdd.Task, emit func([]int) bool) error {
			if t.Partition() == n-1 && *slow != "" && os.Remove(*slow) == nil {
				select {
				case <-t.Context().Done():
					fmt.Fprintln(os.Stderr, `{"msg": "cancelled"}`)
				case <-time.After(time.Hour):
				}
			}
			emit([]int{t.Partition()})
			return nil
		},
	}).Reduce(func(a, b int) int { return a + b })
})

// Loop builds each round on the last.
var Loop = rdd.NewJob(func(c *rdd.Ctx, rounds int) (any, error) {
	d, sum := rdd.Range(c, 0, 1).Cache(), int64(0)
	for round := range rounds {
		next := rdd.Map(d, func(n int64) int64 { return n + int64(round) }).Cache()
		rows, err := next.Collect()
		if d.Uncache(); err != nil {
			return nil, err
		}
		d, sum = next, sum+rows[0]
	}
	return sum, nil
})

// Stream keeps a state, and goes on from its checkpoint.
var Stream = rdd.NewJob(func(c *rdd.Ctx, dir string) (any, error) {
	s := stream.New(c, stream.Options{Checkpoint: dir + "/checkpoint", UntilIdle: true})
	lines := stream.Watch(s, "lines", stream.Folder{Path: dir + "/in", MaxFiles: 1}, rdd.ReadLines)
	totals, out := stream.NewState[string, int](s, "totals", stream.StateOptions{}), stream.NewOutput(s, "out", dir+"/out")
	recent := stream.NewRecent[string](s, "recent", stream.Span{Batches: 2})
	if err := s.Run(func(*stream.Batch) error {
		ones := rdd.Map(rdd.FlatMap(recent.Slide(lines.Rows()), strings.FieldsSeq), func(w string) count { return rdd.KV(w, 1) })
		changes := stream.UpdateStateByKey(totals, ones, func(_ string, total rdd.Null[int], n int) rdd.Null[int] { return rdd.Some(total.Or(0) + n) })
		return stream.Save(out, changes.Updated, csvio.Save)
	}); err != nil {
		return nil, err
	}
	return rdd.SortBy(csvio.Read[count](c, dir+"/out"), func(p count) string { return fmt.Sprint(p) }).Collect()
})

// Append adds rows to a folder, and counts all that it has.
var Append = rdd.NewJob(func(c *rdd.Ctx, dir string) (any, error) {
	if err := csvio.Save(rdd.Parallelize(c, []count{rdd.KV("a", 1), rdd.KV("b", 2)}), dir, csvio.With("append", "true")); err != nil {
		return nil, err
	}
	return csvio.Read[count](c, dir).Count()
})

// Twice sums a shuffle before and after a pause, which lasts as long as a file that it makes.
var Twice = rdd.NewJob(func(c *rdd.Ctx, random bool) (any, error) {
	shuffled := rdd.Map(rdd.Range(c, 0, 10_000), func(n int64) int64 {
		if random {
			return rand.Int64N(1000)
		}
		return n
	}).Repartition(4)
	before, err := shuffled.Reduce(func(a, b int64) int64 { return a + b })
	for paused := cmp.Or(err, os.WriteFile("paused", nil, 0o666)); paused == nil; _, paused = os.Stat("paused") {
		time.Sleep(10 * time.Millisecond)
	}
	after, again := shuffled.Reduce(func(a, b int64) int64 { return a + b })
	return before == after, cmp.Or(err, again)
})

// Bad panics with a row in its message.
var Bad = rdd.NewJob(func(c *rdd.Ctx, text string) (any, error) {
	return rdd.MapPartitions(rdd.Parallelize(c, []string{"good", text}), func(rows iter.Seq[string]) iter.Seq[string] {
		for row := range rows {
			if row != "good" {
				panic("cannot take " + row)
			}
		}
		return rows
	}).Count()
})

func main() {
	jobs, path, n := flag.String("jobs", "", "which to run"), flag.String("path", "", "their input"), flag.Int("n", 0, "their size")
	rdd.Main(func(ctx context.Context, s *rdd.Session) error {
		for name := range strings.SplitSeq(*jobs, ",") {
			result, err := map[string]func() (any, error){
				"words":  func() (any, error) { return WordCount.Run(ctx, s, *path) },
				"ranks":  func() (any, error) { return PageRank.Run(ctx, s, 20_000) },
				"means":  func() (any, error) { return KMeans.Run(ctx, s, 100_000) },
				"wide":   func() (any, error) { return Wide.Run(ctx, s, *n) },
				"loop":   func() (any, error) { return Loop.Run(ctx, s, *n) },
				"stream": func() (any, error) { return Stream.Run(ctx, s, *path) },
				"append": func() (any, error) { return Append.Run(ctx, s, *path) },
				"twice":  func() (any, error) { return Twice.Run(ctx, s, *n > 0) },
				"bad":    func() (any, error) { return Bad.Run(ctx, s, *path) },
			}[name]()
			if err != nil {
				return err
			}
			fmt.Printf("%s: %+v\n", name, result)
		}
		return nil
	})
}
