package job

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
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
	Metrics     string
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
	set.Var(&f.MemoryLimit, "memory-limit", "stop a query that holds more than this `SIZE`, such as 512MiB")
	set.StringVar(&f.CacheDir, "cache-dir", "", "keep cached tables in this `DIR` (default: the user's cache directory)")
	set.StringVar(&f.Metrics, "metrics", "", "write the time and tasks of each stage to this `FILE`, as JSON")
}

// Engine returns a new engine as the flags describe it.
func (f *Flags) Engine() *exec.Engine {
	return &exec.Engine{Scheduler: dag.NewScheduler(int(f.Workers)), CacheDir: f.CacheDir, Locations: f.Tables}
}

// Args returns a command line that gives the same flags.
func (f *Flags) Args() []string {
	args := []string{
		"--query=" + f.Query, "--format=" + f.Format.String(), "--workers=" + f.Workers.String(),
		"--cache-dir=" + f.CacheDir, "--metrics=" + f.Metrics,
	}
	if f.MemoryLimit != 0 {
		args = append(args, "--memory-limit="+f.MemoryLimit.String())
	}
	return slices.Concat(args, f.Params.list("-p="), f.Tables.list("--table="))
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

func (f *Format) String() string { return formatNames[*f] }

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
type Size int64

// Set implements flag.Value.
func (s *Size) Set(text string) error {
	units := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30,
	}
	unit := strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	bytes := number * units[strings.ToLower(strings.TrimSpace(unit))]
	if err != nil || bytes < 1 || bytes >= math.MaxInt64 {
		return errors.New("want a size such as 512MiB or 2GB")
	}
	*s = Size(bytes)
	return nil
}

func (s *Size) String() string {
	if *s != 0 && *s%(1<<20) == 0 {
		return fmt.Sprintf("%dMiB", *s>>20)
	}
	return strconv.FormatInt(int64(*s), 10)
}
