package csvio_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
)

func ExampleRead() {
	type Visit struct {
		IP      string
		Revenue rdd.Null[rdd.Decimal]
	}
	driver := func(c *rdd.Ctx, location string) ([]Visit, error) {
		return csvio.Read[Visit](c, location, csvio.With("null", "NA")).Collect()
	}
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	files := fstest.MapFS{"visits.csv": {Data: []byte("ip,revenue\n192.0.2.1,12.50\n192.0.2.2,NA\n")}}
	fmt.Println(job.Run(context.Background(), rdd.NewSession(rdd.WithFS(files)), "visits.csv"))
	// Output: [{192.0.2.1 12.50} {192.0.2.2 NULL}] <nil>
}
