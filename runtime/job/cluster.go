package job

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"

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

func registerCluster(set *flag.FlagSet) {
	if Cluster != nil {
		Cluster.Register(set)
	}
}

func onCluster(ctx context.Context, engine *exec.Engine, run func(context.Context) error) error {
	if Cluster == nil {
		return run(ctx)
	}
	return Cluster.Drive(ctx, engine, run)
}

// serveIfAsked returns unless the command line is "JOB worker ...".
func serveIfAsked() {
	if Cluster == nil || len(os.Args) < 2 || os.Args[1] != "worker" {
		return
	}
	var flags Flags
	var all flag.FlagSet
	flags.registerEngine(&all)
	Cluster.Register(&all)
	set := flag.NewFlagSet(os.Args[0]+" worker", flag.ExitOnError)
	for _, name := range strings.Fields("temporal scratch workers memory-limit cache-dir cache-limit log log-json cpu-profile heap-profile") {
		set.Var(all.Lookup(name).Value, name, all.Lookup(name).Usage)
	}
	if _ = set.Parse(os.Args[2:]); set.NArg() > 0 { // exits by itself
		fmt.Fprintf(os.Stderr, "unexpected argument %q; see worker --help\n", set.Arg(0))
		os.Exit(2)
	}
	flags.NoProgress, flags.serves = true, true
	flags.process(func(ctx context.Context) error {
		return flags.measure(ctx, func(ctx context.Context, engine *exec.Engine, _ *watchers) error { return Cluster.Serve(ctx, engine) })
	})
	os.Exit(0)
}
