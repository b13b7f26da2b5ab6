package report_test

import (
	"context"
	"fmt"
	"regexp"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/job/report"
	"github.com/rddc/rddc/runtime/watch"
)

func ExamplePage() {
	engine := &exec.Engine{Scheduler: dag.NewScheduler(2)} // for a job, session.Engine()
	recorder := watch.NewRecorder(engine, watch.Tasks)
	end := recorder.Query(0, "Nightly", "main.go")
	err := engine.Scheduler.ForEach(context.Background(), "work", 3, func(context.Context, int) error { return nil })
	end(0)
	recorder.End(0, err)
	fmt.Printf("%s\n", regexp.MustCompile(`task: \d+`).Find(report.Page(recorder)))
	// Output: task: 3
}
