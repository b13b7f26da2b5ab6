// Job is rddc's side of the machine learning benchmark. It caches the points, and prints for
// each run of each fit its name, its nanoseconds and its numbers.
package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rddc/rddc/runtime/ml"
	"github.com/rddc/rddc/runtime/rdd"
)

// The sizes and the points are those of spark.scala.
const (
	dimensions = 10
	clusters   = 10
	rounds     = 10
)

// uniform is SplitMix64's output for step i, as a fraction.
func uniform(i int64) float64 {
	z := uint64(i+1) * 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return float64(int64((z^z>>31)>>11)) / (1 << 53)
}

// fill sets the features of point i, and returns its label. The two classes overlap.
func fill(i int64, features []float64) (label float64) {
	margin := 8 * (uniform(i*16+dimensions) - 0.4)
	for j := range features {
		features[j] = 4*uniform(i*16+int64(j)) - 2
		margin += features[j] * float64(j-4) / 8
	}
	if margin > 0 {
		return 1
	}
	return 0
}

// Params are the flags.
type Params struct {
	Points int64
	Runs   int
}

// Fit times all fits.
var Fit = rdd.NewJob(func(c *rdd.Ctx, p Params) (report string, err error) {
	timed := func(name string, fit func() ([]float64, error)) {
		if start := time.Now(); err == nil {
			var numbers []float64
			numbers, err = fit()
			report += fmt.Sprintf("%s %d %s\n", name, time.Since(start), strings.Trim(fmt.Sprint(numbers), "[]"))
		}
	}
	data := ml.From(rdd.Range(c, 0, p.Points), dimensions, fill)
	timed("load", func() ([]float64, error) {
		n, err := data.Count()
		return []float64{float64(n)}, err
	})
	logistic := func(o ml.LogisticOptions) ([]float64, error) {
		m, err := ml.LogisticRegression(data, o)
		return append(m.Weights, m.Intercept), err
	}
	start := make([][]float64, clusters)
	for k := range start {
		start[k] = make([]float64, dimensions)
		fill(int64(k), start[k])
	}
	for range p.Runs {
		timed("descent", func() ([]float64, error) { return logistic(ml.LogisticOptions{Rounds: rounds, Step: 1}) })
		timed("lbfgs", func() ([]float64, error) {
			return logistic(ml.LogisticOptions{Rounds: rounds})
		})
		timed("kmeans", func() ([]float64, error) {
			m, err := ml.KMeans(data, ml.KMeansOptions{Start: start, Rounds: rounds})
			return slices.Concat(m.Centers...), err
		})
		timed("linear", func() ([]float64, error) {
			m, err := ml.LinearRegression(data, ml.LinearOptions{})
			return append(m.Weights, m.Intercept), err
		})
	}
	return report, err
})

func main() {
	var p Params
	flag.Int64Var(&p.Points, "points", 1000, "how many points to make")
	flag.IntVar(&p.Runs, "runs", 1, "how often to run each fit")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		report, err := Fit.Run(ctx, session, p)
		fmt.Print(report)
		return err
	})
}
