package jsonio_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/jsonio"
)

func ExampleRead() {
	type Event struct {
		Kind  string `json:"type"`
		Count *int
	}
	driver := func(c *rdd.Ctx, location string) (int64, error) {
		return rdd.Filter(jsonio.Read[Event](c, location), func(e Event) bool { return e.Kind == "click" && e.Count != nil }).Count()
	}
	job := rdd.NewJob(driver)
	job.Bind(driver, nil) // in a program, go generate does this
	files := fstest.MapFS{"events.jsonl": {Data: []byte(`{"type": "click", "count": 2}` + "\n" + `{"type": "click"}`)}}
	fmt.Println(job.Run(context.Background(), rdd.NewSession(rdd.WithFS(files)), "events.jsonl"))
	// Output: 1 <nil>
}
