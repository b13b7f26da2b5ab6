package rdd_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"

	"github.com/rddc/rddc/runtime/rdd"
)

func ExampleNull() {
	row := struct {
		Total  rdd.Null[rdd.Decimal] `json:"total"`
		Refund rdd.Null[rdd.Decimal] `json:"refund"`
	}{Total: rdd.Some(rdd.NewDecimal(1250, 2))}
	text, _ := json.Marshal(row)
	fmt.Println(row, string(text))
	// Output: {12.50 NULL} {"total":12.50,"refund":null}
}

func ExampleWithLogger() {
	brief := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.MessageKey || a.Key == "partition" {
			return a
		}
		return slog.Attr{}
	}
	logger := slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{Level: slog.LevelDebug, ReplaceAttr: brief}))

	driver := func(c *rdd.Ctx, n int) ([]int, error) { return rdd.Parallelize(c, []int{n}).Collect() }
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	fmt.Println(job.Run(context.Background(), rdd.NewSession(rdd.WithLogger(logger)), 7))
	// Output:
	// msg="task ended" partition=0
	// [7] <nil>
}
