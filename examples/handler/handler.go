// Package handler has queries over the few rows of one request. Its benchmark says what a
// call costs, as a multiple of a plain loop and a goroutine hand-off:
//
//	go test ./examples/handler -bench .
package handler

//go:generate go run ../../cmd/rddc generate

import "github.com/rddc/rddc/runtime/rdd"

// Revenue is a job that sums the cost of the items in each category.
var Revenue = rdd.NewJob(func(c *rdd.Ctx, items []ItemsRecord) ([]rdd.Pair[string, float64], error) {
	costs := rdd.Map(rdd.Parallelize(c, items), func(item ItemsRecord) rdd.Pair[string, float64] {
		return rdd.KV(item.Category, item.Price*float64(item.Quantity))
	})
	return rdd.ReduceByKey(costs, func(a, b float64) float64 { return a + b }).Collect()
})
