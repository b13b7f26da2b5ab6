package faults_test

import (
	"context"
	"fmt"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/dag/faults"
)

// Whatever goes wrong, the result is the same.
func ExampleInject() {
	scheduler := dag.NewScheduler(2) // for a job, session.Engine().Scheduler
	faults.Inject(scheduler, 1)
	squares := &dag.RDD{
		Name:       "squares",
		Partitions: func(*dag.Job) (int, error) { return 20, nil },
		Compute:    func(_ *dag.Task, i int) (any, error) { return i * i, nil },
	}
	sum := 0
	err := scheduler.Stream(context.Background(), squares, func(square any) bool { sum += square.(int); return true })
	fmt.Println(sum, err)
	// Output: 2470 <nil>
}
