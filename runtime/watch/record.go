// Package watch follows a job as it runs: it records its tasks, rows and decisions, logs
// them, and draws its progress. It knows nothing of flags or files.
package watch

import (
	"time"

	"github.com/rddc/rddc/runtime/column"
)

// A Record is what is known of a job. Its JSON is the file that --metrics writes.
type Record struct {
	Workers int      `json:"workers"`
	Memory  uint64   `json:"memory_bytes"` // the most that Go had mapped; cached tables are apart
	Open    Phase    `json:"open"`         // checking and caching the tables
	Skipped int64    `json:"skipped_rows,omitempty"`
	Queries []*Query `json:"queries"`
	Error   string   `json:"error,omitempty"`

	Start   int64         `json:"-"` // in Unix nanoseconds; all other times count from here
	Elapsed time.Duration `json:"-"`
	Ended   bool          `json:"-"`
}

// A Query is one statement of a script, or all of a program in Go.
type Query struct {
	Name   string `json:"name,omitempty"`
	Origin string `json:"origin"`
	Rows   int    `json:"rows"`
	Phase

	Plan Plan `json:"-"` // empty unless the compiler has described it
}

// A Phase is what happened during a query, or while tables were opened.
type Phase struct {
	Seconds   float64     `json:"seconds"`
	Stages    []*Stage    `json:"stages,omitempty"`
	Scans     []*Scan     `json:"scans,omitempty"`
	Pipelines []*Pipeline `json:"pipelines,omitempty"` // if the job was compiled to count
	Decisions []string    `json:"decisions,omitempty"` // taken while it ran
	Spilled   int64       `json:"spilled_bytes,omitempty"`

	Tasks   []Task `json:"-"` // in order of their start
	Omitted int    `json:"-"` // uneventful tasks past the limit of those kept
}

// A Stage is the tasks that computed RDDs of one name.
type Stage struct {
	Name        string  `json:"name"`
	Tasks       int     `json:"tasks"`
	Retries     int     `json:"retries"` // second attempts at stragglers too
	Recomputed  int     `json:"recomputed,omitempty"`
	TaskSeconds float64 `json:"task_seconds"`
	EndSeconds  float64 `json:"end_seconds"` // from the start of the phase

	Inputs []string `json:"-"` // the stages whose output it reads
	Fused  []string `json:"-"` // the other RDDs that its tasks compute
}

// A Scan is all that was read of one table.
type Scan struct {
	Table string `json:"table"`
	column.Counts
}

// A Pipeline is what one fused loop did, over all tasks. Failed attempts do not count.
type Pipeline struct {
	Name    string        `json:"name"`
	Tasks   int           `json:"tasks"`
	Seconds float64       `json:"seconds"`
	Rows    []int64       `json:"rows"` // that left the source, and then each step
	Scan    column.Counts `json:"scan,omitzero"`
}

// A Task is one attempt at a partition.
type Task struct {
	Stage             string
	Partition, Number int
	Start, End        time.Duration // End is 0 while it runs
	Second            bool          // it raced an attempt that straggled
	Recomputed        bool          // the partition had been computed before
	Cancelled         bool
	Error             string
}

func (t *Task) eventful() bool { return t.Number > 1 || t.Recomputed || t.Error != "" }

// Pipeline returns what is known of the named loop, which may be nothing.
func (p *Phase) Pipeline(name string) *Pipeline {
	for _, pipeline := range p.Pipelines {
		if pipeline.Name == name {
			return pipeline
		}
	}
	return &Pipeline{Name: name}
}
