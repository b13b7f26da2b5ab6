package watch_test

import (
	"context"
	"fmt"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/watch"
)

func ExampleRecorder() {
	engine := &exec.Engine{Scheduler: dag.NewScheduler(2)} // for a job, session.Engine()
	recorder := watch.NewRecorder(engine, watch.Tasks)
	end := recorder.Query(0, "Nightly", "main.go")
	err := engine.Scheduler.ForEach(context.Background(), "work", 3, func(context.Context, int) error { return nil })
	end(0)
	recorder.View(func(r *watch.Record) {
		stage := r.Queries[0].Stages[0]
		fmt.Println(stage.Name, stage.Tasks, stage.Retries, err)
	})
	// Output: work 3 0 <nil>
}
