package job

import (
	"context"
	"flag"

	"github.com/rddc/rddc/runtime/exec"
)

// Cluster is nil unless the job was built for one.
var Cluster Clustering

// Clustering is what package cluster adds to a job.
type Clustering interface {
	// Register declares its flags.
	Register(*flag.FlagSet)
	// Drive calls run, whose tasks go to a cluster if the flags name one.
	Drive(ctx context.Context, engine *exec.Engine, run func(context.Context) error) error
	// Serve is a worker until the context ends.
	Serve(ctx context.Context, engine *exec.Engine) error
}
