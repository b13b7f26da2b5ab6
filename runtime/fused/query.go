package fused

import (
	"cmp"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/typed"
)

// Query returns the result of a query as a dataset. The first argument is the job's context.
func Query[R any](args Args, plan func(*exec.Run) exec.Rows[R]) rdd.Dataset[R] {
	c := Arg[*rdd.Ctx](args, 0)
	for _, arg := range args {
		if input, ok := arg.(interface{ RDD() (*dag.RDD, error) }); ok {
			if _, err := input.RDD(); err != nil {
				return rdd.Failed[R](c, err)
			}
		}
	}
	lineage, err := exec.Lineage(c.Run(), plan)
	if err = cmp.Or(typed.CheckLocations(c.Run().Engine), err); err != nil {
		return rdd.Failed[R](c, err)
	}
	return rdd.FromRDD[R](c, lineage)
}

// Feed returns a dataset as the source of a query's stage.
func Feed[R any](d rdd.Dataset[R]) exec.Source {
	lineage, _ := d.RDD() // Query has seen to the error
	return exec.FromRDD[R](lineage)
}

// Must returns the value of a Go function that SQL has called, or fails the query
// with its error.
func Must[T any](v T, err error) T {
	if err != nil {
		dag.Abort(err)
	}
	return v
}
