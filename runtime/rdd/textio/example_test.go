package textio_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/textio"
)

func ExampleSave() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	driver := func(c *rdd.Ctx, path string) ([]string, error) {
		if err := textio.Save(rdd.Parallelize(c, []string{"to be", "or not"}), path); err != nil {
			return nil, err
		}
		return rdd.ReadLines(c, path).Collect()
	}
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	lines, err := job.Run(context.Background(), nil, filepath.Join(dir, "lines.txt"))
	fmt.Printf("%q %v\n", lines, err)
	// Output: ["to be" "or not"] <nil>
}
