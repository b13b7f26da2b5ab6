package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/bench/internal/race"
)

// The rows and checksums here are those of examples/workloads and workloads.scala.
const (
	fullRows      = 20e6
	fullChainRows = 500e6
	ordersEach    = 10 // for each customer of the join
	multiplier    = 1_000_003
)

func scaled(full float64) int64 { return max(100, int64(full**scale)) }

// mix is SplitMix64's output for step i. No two steps give the same number.
func mix(i int64) int64 {
	z := uint64(i+1) * 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return int64(z ^ z>>31)
}

// workload returns the side that runs examples/workloads.
func workload(name, job, which string, rows int64, flags ...string) race.Side {
	return race.Side{Name: name, Run: func() (race.Result, error) {
		var out strings.Builder
		took, err := race.Timed(&out, race.Command(job, append(flags, "--workload", which, "--rows", strconv.FormatInt(rows, 10))...))
		return race.Result{Answer: strings.TrimSpace(out.String()), Took: took}, err
	}}
}

func (b bench) chain() (contest, error) {
	rows, sum := scaled(fullChainRows), int64(0)
	for i := range rows {
		if n := i*i ^ i>>3; n%3 != 0 {
			sum += n
		}
	}
	job, err := b.build("workloads")
	return contest{
		title: fmt.Sprintf("Map, Filter and Reduce over %d numbers, on one worker", rows),
		want:  fmt.Sprint(sum),
		sides: []race.Side{workload("rddc", job, "chain", rows, "--workers", "1"), workload("plain Go", job, "loop", rows)},
	}, err
}

func (b bench) sort() (contest, error) {
	rows, sum := scaled(fullRows), int64(0)
	pairs := make([][2]int64, rows)
	for i := range rows {
		pairs[i] = [2]int64{mix(i), i}
	}
	slices.SortFunc(pairs, func(a, b [2]int64) int { return cmp.Compare(a[0], b[0]) })
	for _, p := range pairs {
		sum = sum*multiplier + p[1]
	}
	return b.againstSpark("sort", fmt.Sprintf("SortBy over %d pairs", rows), rows, sum)
}

func (b bench) join() (contest, error) {
	rows, sum := scaled(fullRows), int64(0)
	customers := rows / ordersEach
	for order := range rows {
		sum += mix(order*multiplier + int64(uint64(mix(order))>>1)%customers)
	}
	return b.againstSpark("join", fmt.Sprintf("Join of %d pairs with %d", rows, customers), rows, sum)
}

func (b bench) againstSpark(which, title string, rows, want int64) (contest, error) {
	job, err := b.build("workloads")
	call := func(rows int64) string { return fmt.Sprintf("Workloads.%s(sc, %dL)", which, rows) }
	return contest{
		title: title,
		want:  fmt.Sprint(want),
		sides: []race.Side{workload("rddc", job, which, rows)},
		spark: &race.SparkCall{Warm: call(max(rows/20, ordersEach)), Timed: call(rows)},
	}, err
}
