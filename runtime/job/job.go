// Package job is the main function of a compiled SQL script: it reads the job flags,
// runs the queries and prints their results.
package job

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
	"github.com/rddc/rddc/runtime/watch"
)

// A Script is what a job does.
type Script struct {
	Tables  []*table.Table // the versions of each are together, in order
	Queries []Query

	Uncached []*table.Table // those of Tables that an UNCACHE TABLE ends
}

// A Query is one compiled SELECT, COPY or INSERT.
type Query struct {
	Name    string // empty if it has none
	Origin  string // file:line
	Doc     string
	Tables  []*table.Table
	Params  []Param
	Columns []string
	Writes  bool // files, and prints nothing
	Analyze bool // it prints what it did, in place of its rows

	// Run prints the result. It is given the value of each of Params.
	Run func(out *Output, params []any) error

	number int // among those of its script
}

// A Param is a parameter of a query.
type Param struct {
	Name string
	Type value.Type
}

// Main runs the script as the command line asks, and exits.
func (s Script) Main() {
	serveIfAsked()
	flags := s.parseFlags()
	if flags.HeapProfile == "" {
		runtime.MemProfileRate = 0 // linking the profiler turns it on
	}
	flags.process(func(ctx context.Context) error { return s.Run(ctx, flags, os.Stdout) })
}

// Drive is Main for a Go program. It parses the job flags with the program's own, which
// win if they have the same name, and calls driver. It exits if that fails.
func Drive(driver func(context.Context, *exec.Engine) error) {
	serveIfAsked()
	var flags Flags
	var own flag.FlagSet
	flags.registerEngine(&own)
	registerCluster(&own)
	own.VisitAll(func(f *flag.Flag) {
		if flag.Lookup(f.Name) == nil {
			flag.Var(f.Value, f.Name, f.Usage)
		}
	})
	_ = flag.CommandLine.Parse(JoinAddress(os.Args[1:])) // exits by itself
	flags.process(func(ctx context.Context) error {
		return flags.measure(ctx, func(ctx context.Context, engine *exec.Engine, w *watchers) error {
			defer w.Query(0, "", "main")(0)
			return driver(ctx, engine)
		})
	})
}

// process runs a job that has the process to itself.
func (f *Flags) process(run func(context.Context) error) {
	tuneCollector(f.MemoryLimit)
	if err := run(interruptible()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// interruptible returns a context that the first signal ends, so that a table being
// cached is cleaned up. A second signal kills the process.
func interruptible() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}

// Run runs the script's queries in order, and stops at the first that fails. All parameters
// are checked before any runs. Tables are opened then too, and again after each write.
func (s Script) Run(ctx context.Context, flags *Flags, stdout io.Writer) (err error) {
	queries, cached, err := s.choose(flags)
	if err != nil {
		return err
	}
	params := make([][]any, len(queries))
	for i, q := range queries {
		if params[i], err = q.bind(flags.Params); err != nil {
			return err
		}
	}

	flags.recorded = slices.ContainsFunc(queries, func(q Query) bool { return q.Analyze })
	flags.detailed = flags.recorded
	return flags.measure(ctx, func(ctx context.Context, engine *exec.Engine, w *watchers) error {
		ctx, out := w.Counting(ctx), &Output{to: w.around(stdout), format: flags.Format}
		for {
			n := slices.IndexFunc(queries, func(q Query) bool { return q.Writes }) + 1
			if n == 0 {
				break
			}
			if err := out.runAll(engine.NewRun(ctx), w, queries[:n], params, nil); err != nil {
				return err
			}
			queries, params = queries[n:], params[n:]
		}
		if err := out.runAll(engine.NewRun(ctx), w, queries, params, cached); err != nil || len(s.Uncached) == 0 || flags.Query != "" {
			return err
		}
		return engine.NewRun(ctx).Uncache(s.Uncached, s.stillCached())
	})
}

// runAll runs queries that see the same files, and closes the run. It first opens their
// tables, and some more.
func (out *Output) runAll(run *exec.Run, w *watchers, queries []Query, params [][]any, more []*table.Table) (err error) {
	defer func() { err = errors.Join(err, run.Close()) }()
	var tables []*table.Table
	for _, q := range queries {
		tables = append(tables, q.Tables...)
	}
	if err := openAll(run, w, append(tables, more...)); err != nil {
		return err
	}
	for i, q := range queries {
		if err := out.runOne(run, w, q, params[i]); err != nil {
			return err
		}
		out.follows = out.follows || !q.Writes || q.Analyze
	}
	return nil
}

func openAll(run *exec.Run, w *watchers, tables []*table.Table) error {
	defer w.Opening()()
	for _, t := range tables {
		if _, err := run.Open(t); err != nil {
			return err
		}
	}
	return nil
}

func (out *Output) runOne(run *exec.Run, w *watchers, q Query, params []any) error {
	result := out
	if q.Analyze {
		result = &Output{to: io.Discard, format: Tabs}
	}
	result.run, result.columns, result.rows = run, q.Columns, 0
	end := w.query(run.Context(), run.Engine, q.number, q.Name, q.Origin)
	err := exec.Blame(q.Origin, q.Run(result, params))
	recorded := end(result.rows, err)
	if err != nil || !q.Analyze {
		return err
	}
	var rows [][]*string
	w.View(func(*watch.Record) {
		for _, line := range recorded.Analysis() {
			rows = append(rows, []*string{&line})
		}
	})
	out.columns, out.rows = []string{PlanColumn}, 0
	return out.texts(rows)
}

// stillCached returns the tables that are cached at the script's end.
func (s Script) stillCached() (tables []*table.Table) {
	for i, t := range s.Tables {
		replaced := i+1 < len(s.Tables) && s.Tables[i+1].First == t.FirstVersion()
		if t.Cached && !replaced && !slices.Contains(s.Uncached, t) {
			tables = append(tables, t)
		}
	}
	return tables
}

// choose returns the queries that the flags ask for, and the tables to cache whatever they read.
func (s Script) choose(flags *Flags) (queries []Query, tables []*table.Table, err error) {
	var names, params []string
	for i, q := range s.Queries {
		if q.number = i; flags.Query == "" || strings.EqualFold(q.Name, flags.Query) {
			queries = append(queries, q)
		}
		names = append(names, q.Name)
		for _, p := range q.Params {
			params = append(params, p.Name)
		}
	}
	for _, t := range s.stillCached() {
		if !t.Lazy && flags.Query == "" {
			tables = append(tables, t)
		}
	}
	if flags.Query != "" {
		err = requireKnown("query", flags.Query, names)
	}
	for name := range flags.Params {
		if flags.Query == "" { // "rddc run --query" leaves the other queries out of the job
			err = errors.Join(err, requireKnown("parameter", name, params))
		}
	}
	return queries, tables, errors.Join(err, s.checkLocations(flags))
}

func (s Script) checkLocations(flags *Flags) error {
	var names []string
	for _, t := range s.Tables {
		if _, given := flags.Tables[strings.ToLower(t.Name)]; given && t.Query != nil {
			return fmt.Errorf("table %s is the result of a query, and cannot be given a location", t.Name)
		}
		names = append(names, t.Name)
	}
	return flags.CheckTables(names)
}

// CheckTables refuses a --table that is none of the script's.
func (f *Flags) CheckTables(names []string) (err error) {
	for name := range f.Tables {
		err = errors.Join(err, requireKnown("table", name, names))
	}
	return err
}

func requireKnown(kind, name string, known []string) error {
	if slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, name) }) {
		return nil
	}
	known = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(known))), func(k string) bool { return k == "" })
	if len(known) == 0 {
		return fmt.Errorf("the script has no %s named %q", kind, name)
	}
	return fmt.Errorf("the script has no %s named %q; it has %s", kind, name, strings.Join(known, ", "))
}

func (q Query) bind(given Assignments) ([]any, error) {
	values := make([]any, len(q.Params))
	for i, p := range q.Params {
		text, ok := given[strings.ToLower(p.Name)]
		if !ok {
			return nil, fmt.Errorf("%s: @%s needs a value of type %s; give it with -p %[2]s=VALUE", q.Origin, p.Name, p.Type)
		}
		var err error
		if values[i], err = value.ParseExact(text, p.Type); err != nil {
			return nil, fmt.Errorf("%s: @%s: %q is not a value of type %s", q.Origin, p.Name, text, p.Type)
		}
	}
	return values, nil
}
