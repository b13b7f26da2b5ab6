package ml_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rddc/rddc/runtime/ml"
	"github.com/rddc/rddc/runtime/rdd"
)

func ExampleLinearRegression() {
	type Flat struct{ Area, Rent float64 }
	driver := func(c *rdd.Ctx, flats []Flat) (ml.LinearModel, error) {
		return ml.LinearRegression(ml.FromColumns(rdd.Parallelize(c, flats), "rent", "area"), ml.LinearOptions{})
	}
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	model, err := job.Run(context.Background(), nil, []Flat{{30, 400}, {50, 600}, {80, 900}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", model.Predict(60))
	// Output: 700
}
