// Command ml times runtime/ml beside Spark's RDD code and MLlib, and checks that the models agree.
//
// Each side fits to points that it has cached, and is timed from inside. The best time counts.
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/race"
)

var (
	count    = flag.Int64("points", 5_000_000, "how many points to fit to")
	runs     = flag.Int("runs", 3, "how often to run each side")
	sparkDir = race.SparkFlag()

	//go:embed spark.scala
	scala string
	//go:embed testdata/job.go
	program []byte
)

// A contest is one of the job's fits, and one of Spark's.
var contests = []struct {
	title, fit, peer, call string
	tolerance              float64
}{
	{"Logistic, gradient descent", "descent", "RDD code", "descent", 1e-9},
	{"Logistic, L-BFGS", "lbfgs", "MLlib", "lbfgs", 1e-4}, // the two search along their lines differently
	{"K-means", "kmeans", "RDD code", "lloyd", 1e-9},
	{"K-means", "kmeans", "MLlib", "kMeans", 1e-9},
	{"Linear regression", "linear", "MLlib", "linear", 1e-9},
}

func main() { race.Main(run) }

func run() error {
	if *count < 100 || *runs < 1 {
		return errors.New("-points must be at least 100, and -runs positive")
	}
	data, err := race.NewFolder("ml")
	if err != nil {
		return err
	}
	ours, err := runJob(data)
	if err != nil {
		return err
	}
	var theirs []race.Results
	if *sparkDir != "" {
		calls := make([]race.SparkCall, len(contests))
		for i, c := range contests {
			calls[i].Timed = "Fits." + c.call + "()"
		}
		calls[0].Warm = fmt.Sprintf("Fits.warm(spark, %dL)", *count)
		if theirs, err = data.Spark(*sparkDir, scala, *runs, calls...); err != nil {
			return err
		}
	}
	fmt.Printf("%d points, 10 dimensions, 10 rounds; rddc makes and caches them in %.0f ms\n\n", *count, ours["load"].Best())
	fmt.Printf("%-28s %9s %-9s %9s %13s %11s\n", "", "rddc, ms", "peer", "ms", "times rddc's", "difference")
	for i, c := range contests {
		own := ours[c.fit]
		if fmt.Printf("%-28s %9.1f", c.title, own.Best()); theirs == nil {
			fmt.Println()
			continue
		}
		apart := difference(own[0].Answer, theirs[i][0].Answer)
		fmt.Printf(" %-9s %9.1f %13.2f %11.1e\n", c.peer, theirs[i].Best(), theirs[i].Best()/own.Best(), apart)
		if agree := apart <= c.tolerance; !agree {
			err = fmt.Errorf("%s: rddc gave %s, and %s gave %s", c.title, own[0].Answer, c.peer, theirs[i][0].Answer)
		}
	}
	return err
}

// runJob returns the results of each fit, which must be the same to the bit.
func runJob(data race.Folder) (map[string]race.Results, error) {
	job, err := data.Program("job", map[string][]byte{"main.go": program})
	if err != nil {
		return nil, err
	}
	report, err := race.Command(job, "--points", fmt.Sprint(*count), "--runs", fmt.Sprint(*runs)).Output()
	results := map[string]race.Results{}
	for line := range strings.Lines(string(report)) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		took, _ := time.ParseDuration(fields[1] + "ns")
		if results[fields[0]] = append(results[fields[0]], race.Result{Answer: fields[2], Took: took}); fields[2] != results[fields[0]][0].Answer {
			return nil, fmt.Errorf("two runs of %s differ", fields[0])
		}
	}
	return results, err
}

// difference returns the most by which two lists of numbers differ.
func difference(a, b string) (most float64) {
	as, bs := strings.Fields(a), strings.Fields(b)
	if len(as) != len(bs) {
		return math.Inf(1)
	}
	for i := range as {
		x, errX := strconv.ParseFloat(as[i], 64)
		y, errY := strconv.ParseFloat(bs[i], 64)
		if errX != nil || errY != nil {
			return math.Inf(1)
		}
		most = max(most, math.Abs(x-y))
	}
	return most
}
