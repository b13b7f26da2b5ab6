package job

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/table"
	"github.com/rddc/rddc/runtime/watch"
)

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
