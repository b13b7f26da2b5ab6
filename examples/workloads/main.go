// Workloads is the jobs that bench/dataflow times. Each makes its own rows, and prints
// a checksum of its result.
//
//	rddc run ./examples/workloads --workload sort --rows 1000000
package main

//go:generate go run ../../cmd/rddc generate

import (
	"context"
	"flag"
	"fmt"

	"github.com/rddc/rddc/runtime/rdd"
)

const (
	multiplier = 1_000_003
	ordersEach = 10 // for each customer
)

// Chain maps, filters and sums a range.
var Chain = rdd.NewJob(func(c *rdd.Ctx, rows int64) (int64, error) {
	mapped := rdd.Map(rdd.Range(c, 0, rows), func(i int64) int64 { return i*i ^ i>>3 })
	kept := rdd.Filter(mapped, func(n int64) bool { return n%3 != 0 })
	return kept.Reduce(func(a, b int64) int64 { return a + b })
})

// loop is Chain in plain Go.
func loop(rows int64) (sum int64) {
	for i := range rows {
		if n := i*i ^ i>>3; n%3 != 0 {
			sum += n
		}
	}
	return sum
}

// A digest is a polynomial hash of a sequence, so it depends on the order.
type digest struct{ sum, weight int64 }

func (a digest) then(b digest) digest { return digest{a.sum*b.weight + b.sum, a.weight * b.weight} }

// Sort orders pairs by their random keys.
var Sort = rdd.NewJob(func(c *rdd.Ctx, rows int64) (int64, error) {
	pairs := rdd.Map(rdd.Range(c, 0, rows), func(i int64) rdd.Pair[int64, int64] { return rdd.KV(mix(i), i) })
	sorted := rdd.SortBy(pairs, func(p rdd.Pair[int64, int64]) int64 { return p.Key })
	all, err := rdd.Aggregate(sorted, digest{weight: 1},
		func(d digest, p rdd.Pair[int64, int64]) digest { return d.then(digest{p.Value, multiplier}) },
		func(a, b digest) digest { return a.then(b) })
	return all.sum, err
})

// Join finds the customer of each order, by a sparse key.
var Join = rdd.NewJob(func(c *rdd.Ctx, rows int64) (int64, error) {
	n := rows / ordersEach
	customers := rdd.Map(rdd.Range(c, 0, n), func(i int64) rdd.Pair[int64, int64] { return rdd.KV(mix(i), i) })
	orders := rdd.Map(rdd.Range(c, 0, rows), func(i int64) rdd.Pair[int64, int64] {
		return rdd.KV(mix(int64(uint64(mix(i))>>1)%n), i)
	})
	hashes := rdd.Map(rdd.Join(orders, customers), func(p rdd.Pair[int64, rdd.Joined[int64, int64]]) int64 {
		return mix(p.Value.Left*multiplier + p.Value.Right)
	})
	return hashes.Reduce(func(a, b int64) int64 { return a + b })
})

// mix is SplitMix64's output for step i. No two steps give the same number.
func mix(i int64) int64 {
	z := uint64(i+1) * 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return int64(z ^ z>>31)
}

func main() {
	workload := flag.String("workload", "chain", "what to run: `chain|loop|sort|join`")
	rows := flag.Int64("rows", 1_000_000, "how many rows to make")
	rdd.Main(func(ctx context.Context, session *rdd.Session) (err error) {
		var checksum int64
		switch {
		case *rows < ordersEach:
			err = fmt.Errorf("--rows must be at least %d", ordersEach)
		case *workload == "chain":
			checksum, err = Chain.Run(ctx, session, *rows)
		case *workload == "loop":
			checksum = loop(*rows)
		case *workload == "sort":
			checksum, err = Sort.Run(ctx, session, *rows)
		case *workload == "join":
			checksum, err = Join.Run(ctx, session, *rows)
		default:
			err = fmt.Errorf("no workload %q; want chain, loop, sort or join", *workload)
		}
		if err == nil {
			_, err = fmt.Println(checksum)
		}
		return err
	})
}
