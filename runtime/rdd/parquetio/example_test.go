package parquetio_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/parquetio"
)

func ExampleSave() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	type Page struct {
		URL  string
		Rank int32
	}
	type Rank struct{ Rank int32 } // only the columns of its struct are decoded
	driver := func(c *rdd.Ctx, path string) ([]Rank, error) {
		if err := parquetio.Save(rdd.Parallelize(c, []Page{{"/", 9}, {"/about", 2}}), path); err != nil {
			return nil, err
		}
		return parquetio.Read[Rank](c, path).Collect()
	}
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	fmt.Println(job.Run(context.Background(), nil, filepath.Join(dir, "pages.parquet")))
	// Output: [{9} {2}] <nil>
}
