// Fraud finds customers whose orders suddenly look riskier. It goes from SQL, which
// calls a Go function, through the DSL, and back into SQL, all in one job.
//
//	rddc run ./examples/fraud --threshold 2
package main

//go:generate go run ../../cmd/rddc generate

import (
	"context"
	"flag"
	"fmt"
	"slices"

	"github.com/rddc/rddc/runtime/rdd"
)

// Risk scores an order. The SQL calls it.
func Risk(amount float64, country string) float64 {
	if country == "NO" {
		return amount / 2
	}
	return amount
}

// largestJump returns the greatest ratio of an order's score to that of the one before.
func largestJump(orders []ScoredOrdersRow) (jump float64) {
	orders = slices.SortedFunc(slices.Values(orders), func(a, b ScoredOrdersRow) int { return a.Placed.Compare(b.Placed) })
	for i := 1; i < len(orders); i++ {
		jump = max(jump, orders[i].Score/orders[i-1].Score)
	}
	return jump
}

// Suspects gives the customers whose score has jumped by at least a threshold.
var Suspects = rdd.NewJob(func(c *rdd.Ctx, threshold float64) ([]ReportRow, error) {
	orders := rdd.Map(ScoredOrders(c), func(o ScoredOrdersRow) rdd.Pair[int64, ScoredOrdersRow] { return rdd.KV(o.Customer, o) })
	alerts := rdd.Map(rdd.GroupByKey(orders), func(history rdd.Pair[int64, []ScoredOrdersRow]) AlertsRecord {
		return AlertsRecord{Customer: history.Key, Jump: largestJump(history.Value)}
	})
	return Report(c, alerts, ReportParams{Threshold: threshold}).Collect()
})

func main() {
	threshold := flag.Float64("threshold", 1.5, "the least jump to report")
	rdd.Main(func(ctx context.Context, session *rdd.Session) error {
		suspects, err := Suspects.Run(ctx, session, *threshold)
		for _, suspect := range suspects {
			fmt.Printf("%s\t%.1f\n", suspect.Name, suspect.Jump)
		}
		return err
	})
}
