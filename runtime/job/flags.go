package job

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/cachedir"
	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/internal/bytesize"
	"github.com/rddc/rddc/runtime/internal/spill"
	"github.com/rddc/rddc/runtime/internal/store"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/watch"
)

// Flags are the command line of a job.
type Flags struct {
	Query       string
	Params      Assignments
	Tables      Assignments
	Format      Format
	Workers     Workers
	MemoryLimit Size
	CacheDir    string
	CacheLimit  Size

	Metrics, Report         string
	UI                      Address
	CPUProfile, HeapProfile string
	Log                     Log
	LogJSON, NoProgress     bool

	// What the command line does not say.
	recorded, detailed bool // there is a Recorder, and it keeps each task, whatever else is asked
	serves             bool // the process is a worker
	loaders            func(*table.Table, *watch.Recorder) store.Loader
}

// Register declares the flags in a set.
func (f *Flags) Register(set *flag.FlagSet) {
	set.StringVar(&f.Query, "query", "", "run only the query of this `NAME`")
	set.Var(&f.Params, "p", "give a parameter, as `NAME=VALUE`; may be repeated")
	set.Var(&f.Format, "format", "print results as `table|csv|jsonl`")
	f.registerEngine(set)
}

// registerEngine declares the flags that mean something without a script.
func (f *Flags) registerEngine(set *flag.FlagSet) {
	set.Var(&f.Tables, "table", "read a table from elsewhere, as `NAME=LOCATION`; may be repeated")
	set.Var(&f.Workers, "workers", "run `N` tasks at once (default: one for each core)")
	set.Var(&f.MemoryLimit, "memory-limit", "stay within this `SIZE`, such as 512MiB, by spilling to the cache directory (default: 3/4 of the memory)")
	set.StringVar(&f.CacheDir, "cache-dir", "", "keep cached tables in this `DIR` (default: the user's cache directory)")
	set.Var(&f.CacheLimit, "cache-limit", "bound the cache at this `SIZE` (default: $"+cachedir.LimitVariable+", or a share of the disk)")
	set.StringVar(&f.Metrics, "metrics", "", "write the time and tasks of each stage to this `FILE`, as JSON")
	set.StringVar(&f.Report, "report", "", "write a page with the job's stages, tasks, plans and code to this `FILE`.html")
	set.Var(&f.UI, "ui", "serve the page of --report live, on loopback, or at the [HOST:]PORT that follows")
	set.StringVar(&f.CPUProfile, "cpu-profile", "", "write a profile of the time to this `FILE`, for go tool pprof")
	set.StringVar(&f.HeapProfile, "heap-profile", "", "write a profile of the allocations to this `FILE`")
	set.Var(&f.Log, "log", "log to standard error from this level on: `debug|info|warn|error`")
	set.BoolVar(&f.LogJSON, "log-json", false, "write the lines of --log as JSON")
	set.BoolVar(&f.NoProgress, "no-progress", false, "draw no progress bars, even on a terminal")
}

// Engine returns a new engine as the flags describe it.
func (f *Flags) Engine() *exec.Engine {
	return &exec.Engine{Scheduler: dag.NewScheduler(f.workers()), Memory: &spill.Budget{Limit: int64(f.MemoryLimit), Grown: putOffCollection}, Cache: f.Cache(), Locations: f.Tables}
}

// Cache returns the cache directory as far as the flags describe it.
func (f *Flags) Cache() cachedir.Dir {
	return cachedir.Dir{Path: f.CacheDir, Limit: f.CacheLimit, Notice: os.Stderr}
}

// Args returns a command line that gives the same flags.
func (f *Flags) Args() (args []string) {
	var given Flags
	var set flag.FlagSet
	given.Register(&set) // which notes the defaults
	given = *f
	set.VisitAll(func(each *flag.Flag) {
		if repeated, ok := each.Value.(*Assignments); ok {
			args = append(args, repeated.list("--"+each.Name+"=")...)
		} else if value := each.Value.String(); value != each.DefValue {
			args = append(args, "--"+each.Name+"="+value)
		}
	})
	return args
}

// engineOnly returns the flags for a process that does a part of this one's work.
func (f *Flags) engineOnly() *Flags {
	return &Flags{
		Tables: f.Tables, Workers: f.Workers, MemoryLimit: f.MemoryLimit, CacheDir: f.CacheDir, CacheLimit: f.CacheLimit,
		Log: f.Log, LogJSON: f.LogJSON, NoProgress: f.NoProgress,
	}
}

// Assignments are the values of a repeated NAME=VALUE flag, by lower-case name.
type Assignments map[string]string

// Set implements flag.Value.
func (a *Assignments) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("want NAME=VALUE")
	}
	if *a == nil {
		*a = Assignments{}
	}
	(*a)[strings.ToLower(name)] = value
	return nil
}

func (a *Assignments) String() string { return strings.Join(a.list(""), " ") }

func (a Assignments) list(prefix string) (texts []string) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		texts = append(texts, prefix+name+"="+a[name])
	}
	return texts
}

// Format is how results are printed.
type Format uint8

// The formats.
const (
	Table Format = iota
	CSV
	JSONL

	// Tabs is Table with a tab between columns, for a caller that lays them out. No flag names it.
	Tabs
)

var formatNames = []string{Table: "table", CSV: "csv", JSONL: "jsonl"}

// Set implements flag.Value.
func (f *Format) Set(text string) error {
	i := slices.Index(formatNames, strings.ToLower(text))
	if i < 0 {
		return errors.New("want table, csv or jsonl")
	}
	*f = Format(i)
	return nil
}

func (f *Format) String() string { return formatNames[*f%Tabs] }

// Workers is how many tasks run at once, or 0 for one on each core.
type Workers uint16

// Set implements flag.Value.
func (w *Workers) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return fmt.Errorf("want a number up to %d", math.MaxUint16)
	}
	*w = Workers(n)
	return nil
}

func (w *Workers) String() string { return strconv.Itoa(int(*w)) }

// A Size is a number of bytes.
type Size = bytesize.Size
