package indexed_test

import (
	"context"
	"fmt"

	"github.com/rddc/rddc/runtime/indexed"
	"github.com/rddc/rddc/runtime/rdd"
)

func ExampleUpdate() {
	driver := func(c *rdd.Ctx, account string) ([]rdd.Null[int], error) {
		monday := indexed.From(rdd.Parallelize(c, []rdd.Pair[string, int]{rdd.KV("ada", 100), rdd.KV("bob", 50)}), nil)
		payments := rdd.Parallelize(c, []rdd.Pair[string, int]{rdd.KV("ada", -30), rdd.KV("cy", 30)})
		tuesday := indexed.Update(monday, payments, func(_ string, balance rdd.Null[int], amount int) rdd.Null[int] {
			return rdd.Some(balance.Or(0) + amount)
		})
		after, err := tuesday.Get(account)
		if err != nil {
			return nil, err
		}
		before, err := monday.Get(account)
		return []rdd.Null[int]{before, after}, err
	}
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	fmt.Println(job.Run(context.Background(), nil, "ada"))
	// Output: [100 70] <nil>
}
