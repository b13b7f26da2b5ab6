package stream_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/stream"
)

// Each file is a batch, and the state counts how often each line has been seen.
func ExampleUpdateStateByKey() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	if err := os.CopyFS(dir, fstest.MapFS{"in/1.txt": {Data: []byte("a\nb\n")}, "in/2.txt": {Data: []byte("b\n")}}); err != nil {
		log.Fatal(err)
	}
	driver := func(c *rdd.Ctx, dir string) (int64, error) {
		s := stream.New(c, stream.Options{Checkpoint: filepath.Join(dir, "progress"), UntilIdle: true})
		lines := stream.Watch(s, "lines", stream.Folder{Path: filepath.Join(dir, "in"), MaxFiles: 1}, rdd.ReadLines)
		totals := stream.NewState[string, int](s, "totals", stream.StateOptions{})
		err := s.Run(func(*stream.Batch) error {
			ones := rdd.Map(lines.Rows(), func(line string) rdd.Pair[string, int] { return rdd.KV(line, 1) })
			changes := stream.UpdateStateByKey(totals, ones, func(_ string, total rdd.Null[int], n int) rdd.Null[int] {
				return rdd.Some(total.Or(0) + n)
			})
			updated, err := changes.Updated.Collect()
			slices.SortFunc(updated, func(a, b rdd.Pair[string, int]) int { return cmp.Compare(a.Key, b.Key) })
			fmt.Println(updated)
			return err
		})
		return totals.Len(), err
	}
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	fmt.Println(job.Run(context.Background(), nil, dir))
	// Output:
	// [{a 1} {b 1}]
	// [{b 2}]
	// 2 <nil>
}
