// Package job is the main function of a compiled SQL script: it reads the job flags,
// runs the queries and prints their results.
package job

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/value"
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
		expectGarbage(flags.MemoryLimit)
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
