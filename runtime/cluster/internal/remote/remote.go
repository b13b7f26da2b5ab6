// Package remote runs the stages of a job in other processes. It decides what is sent and
// where, and leaves it to a Dispatcher to get it there.
//
// The driver plans as on one machine. Once an RDD is planned, its Compute function is copied
// to scratch with all that it refers to: that is its program. A program ends at kept
// ancestors. It names the objects that hold those which were shuffled, and the programs of
// those which are cached. So a worker that lacks a cached partition computes it, and an
// object that is lost is mended by running its task again.
//
// The types of this file are all that a Dispatcher sees. None holds a row or a secret.
package remote

import (
	"context"
	"time"

	"github.com/rddc/rddc/runtime/cluster/internal/scratch"
)

// A Dispatcher gets tasks to workers.
type Dispatcher interface {
	// Workers returns those that seem to be there. There is at least one.
	Workers() []Member

	// Run runs a stage, or waits for the one of that ID which has been started before. Once a
	// task has failed or lacks its input, it may leave later ones undone.
	Run(ctx context.Context, stage Stage) (Outcome, error)
}

// A Member is a worker.
type Member struct {
	ID     string
	Slots  int   // how many tasks it takes at once
	Memory int64 // its limit
}

// A Job is one run of a driver.
type Job struct {
	Folder string // below the scratch location
	Epoch  string // tells it from earlier runs that had the folder
	Memory int64  // the limit that tasks are planned for
}

// A Stage is some tasks of one program.
type Stage struct {
	ID string
	Job
	Program scratch.Copy
	Tasks   []Task
	Workers []Member
}

// MaxTasks is the most that a Stage has.
const MaxTasks = 500

// A Task is a run of partitions.
type Task struct {
	First, End int
	Worker     string `json:",omitempty"` // that has its cached input, if any has
}

// An Assignment is what a worker is given.
type Assignment struct {
	Job
	Program scratch.Copy
	Task
	Second bool `json:",omitempty"` // another attempt is running
}

// A Result is what became of a task.
type Result struct {
	First, End int
	Object     scratch.Copy
	Failed     bool           `json:",omitempty"` // the object says at which partition, and why
	Lost       []scratch.Lost `json:",omitempty"` // it has no object, for want of these

	Worker   Member
	Start    time.Time
	Duration time.Duration
}

// An Outcome is what became of a stage.
type Outcome struct {
	Results []Result
	Gone    []string `json:",omitempty"` // workers that did not answer
}

// A program is the object from which a worker computes an RDD.
type program struct {
	Body   []byte // an *dag.RDD
	Impure bool   // its tasks may call the user's code, so their objects get digests

	// These are as they were when it was written, and count only for tasks of its own.
	Time    time.Time
	Cached  []string     // the RDDs that workers are to keep
	Globals scratch.Copy // the program's package-level variables
}

// A yield is the object that a task writes.
type yield struct {
	Partitions []any // up to the one that failed
	Err        error

	Reports []report         `travel:"unhashed"`
	Worker  string           `travel:"unhashed"`
	Holds   map[string][]int `travel:"unhashed"` // the cached partitions that the worker now has

	impure bool `travel:"-"`
}

// A report is that of a tally, which has a number in its program.
type report struct {
	Program string
	Tally   int
	Body    []byte
}
