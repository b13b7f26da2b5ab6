// Package cluster lets a job run on many machines. It has no API, and a program does not
// import it: "rddc build --cluster" links it, and prepares the program's closures to be
// sent. The binary is then both the driver and a worker:
//
//	rddc build --cluster ./pkg -o job                                # or report.sql
//	./job worker --temporal temporal:7233 --scratch s3://bucket/tmp  # on each machine
//	./job --temporal temporal:7233 --scratch s3://bucket/tmp         # the driver
//
// A main package needs only to call rdd.Main, which serves tasks in place of calling its
// function if the first argument is "worker". docs/cluster.md has the flags and the limits.
//
// Temporal does membership, dispatch, retries and heartbeats. All else is in the internal
// packages, which know nothing of it: remote decides what runs where, ship copies functions
// and values, and scratch holds them.
package cluster

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"regexp"
	"strconv"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/rddc/rddc/runtime/cluster/internal/remote"
	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
	"github.com/rddc/rddc/runtime/cluster/internal/ship"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/job"
	_ "github.com/rddc/rddc/runtime/storage/s3" // for scratch, and for tables
)

func init() { job.Cluster = new(flags) }

// flags are what a cluster adds to the command line.
type flags struct {
	temporal, scratch, runID string
	wait                     time.Duration
	taskPartitions           int
	set                      *flag.FlagSet // the last that has them
}

// Register implements job.Clustering.
func (f *flags) Register(set *flag.FlagSet) {
	f.set = set
	remote.NoteNatives()
	set.StringVar(&f.temporal, "temporal", "", "run on the cluster whose Temporal server is at `HOST:PORT`; \"JOB worker\" with this flag serves it")
	set.StringVar(&f.scratch, "scratch", "", "pass data between the cluster's machines through this `LOCATION`: s3://bucket/path, or a folder that they share")
	set.StringVar(&f.runID, "run-id", "", "name the run, so that a driver which is started again with this `ID` resumes it")
	set.DurationVar(&f.wait, "wait-for-workers", 15*time.Second, "fail if the cluster has no worker for this `DURATION`")
	set.IntVar(&f.taskPartitions, "task-partitions", 32, "give a worker at most `N` partitions at a time")
}

func (f *flags) check() error {
	switch {
	case f.temporal == "":
		return errors.New("say where the cluster is, with --temporal HOST:PORT")
	case f.scratch == "":
		return errors.New("a cluster needs --scratch: s3://bucket/path, or a folder that all its machines share")
	case f.taskPartitions < 1:
		return errors.New("--task-partitions must be at least 1")
	case !validRunID.MatchString(f.runID):
		return errors.New("--run-id takes up to 100 letters, digits, dots, hyphens and underscores")
	case strconv.IntSize < 64:
		return errors.New("a cluster needs a 64-bit build")
	}
	return nil
}

var validRunID = regexp.MustCompile(`^[\w.-]{0,100}$`)

// A connection is one process's link to the cluster.
type connection struct {
	client.Client
	binary string // a hash of the executable
	log    *slog.Logger
}

// queue names the task queue that all workers of this binary share. No other binary can
// name it, so none ever takes its tasks.
func (c *connection) queue() string { return "rddc/" + c.binary }

// ownQueue names that of one process.
func (c *connection) ownQueue(id string) string { return c.queue() + "/" + id }

func (f *flags) connect(ctx context.Context, identity string, logger *slog.Logger) (*connection, error) {
	ship.NoteSentinels()
	binary, err := hashExecutable()
	if err != nil {
		return nil, err
	}
	// The namespace, TLS and API key come from where Temporal's own tools take them.
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, fmt.Errorf("the settings of Temporal: %w", err)
	}
	options.HostPort, options.Identity = f.temporal, identity
	options.Logger = log.NewStructuredLogger(slog.New(demoted{logger.Handler()}))
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s: %w", f.temporal, err)
	}
	return &connection{c, binary, logger}, nil
}

func hashExecutable() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // only read
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)[:12]), err
}

// demoted lowers what Temporal's client says to the level of debugging. It retries by
// itself, and what does not pass comes back as an error.
type demoted struct{ slog.Handler }

func (d demoted) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && d.Handler.Enabled(ctx, slog.LevelDebug)
}

func (d demoted) WithAttrs(attrs []slog.Attr) slog.Handler {
	return demoted{d.Handler.WithAttrs(attrs)}
}

// loggerOf returns the job's own, or else one that says what is at least of the level.
func loggerOf(engine *exec.Engine, level slog.Level) *slog.Logger {
	return cmp.Or(engine.Logger, slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})))
}

func memoryOf(engine *exec.Engine) int64 { return cmp.Or(engine.Memory.Limit, spill.DefaultLimit()) }

func newCache(memory int64) *scratch.Cache { return &scratch.Cache{Limit: min(memory/8, 1<<30)} }
