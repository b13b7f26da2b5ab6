// Job is rddc's side of the workloads on records, with their answers in plain Go. For each
// run it prints the nanoseconds that it took, and a checksum of its result.
package main

import (
	"context"
	"flag"
	"fmt"
	"time"

	"github.com/rddc/rddc/runtime/rdd"
)

// Each workload takes the folder of the data.
var workloads = map[string]struct {
	job   *rdd.Job[string, int64]
	plain func(string) int64
}{
	"sessions": {Sessions, plainSessions},
	"distinct": {DistinctPaths, plainDistinctPaths},
	"paths":    {SortedPaths, plainSortedPaths},
	"top":      {TopPaths, plainTopPaths},
	"collect":  {AllHits, plainAllHits},
	"index":    {Index, plainIndex},
	"rollup":   {Rollup, plainRollup},
	"emails":   {Revenue, plainRevenue},
	"outer":    {Unmatched, plainUnmatched},
	"cogroup":  {Accounts, plainAccounts},
	"iterate":  {Rounds, plainRounds},
	"json":     {Habits, plainHabits},
}

func main() {
	name := flag.String("workload", "", "the `NAME` of the workload")
	data := flag.String("data", "", "the `FOLDER` of the data")
	repeat := flag.Int("repeat", 1, "how often to run it")
	plain := flag.Bool("plain", false, "use plain Go")
	rdd.Main(func(ctx context.Context, session *rdd.Session) (err error) {
		w, ok := workloads[*name]
		if !ok {
			return fmt.Errorf("no workload %q", *name)
		}
		for range *repeat {
			start, sum := time.Now(), int64(0)
			if *plain {
				sum = w.plain(*data)
			} else if sum, err = w.job.Run(ctx, session, *data); err != nil {
				return err
			}
			fmt.Println(int64(time.Since(start)), sum)
		}
		return nil
	})
}

func add(a, b int64) int64 { return a + b }

const multiplier = 1_000_003

// blend makes a checksum of two numbers, in their order.
func blend(a, b int64) int64 {
	z := uint64(a*multiplier+b+1) * 0x9e3779b97f4a7c15
	return int64(z ^ z>>29)
}

// mark stands for a string in a checksum: its length and its last bytes.
func mark(s string) int64 {
	sum := int64(len(s))
	for i := max(0, len(s)-6); i < len(s); i++ {
		sum = sum*131 + int64(s[i])
	}
	return sum
}
