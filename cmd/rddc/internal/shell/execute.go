package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/rddc/rddc/cmd/rddc/internal/launch"
	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/compiler/catalog"
	"github.com/rddc/rddc/compiler/sql"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/watch"
)

// errTold is the failure of a job, which has itself said why.
var errTold = errors.New("the job failed")

// A timing is how long a statement took.
type timing struct {
	start    time.Time
	compiled time.Duration // 0 if its binary was in the cache
}

func (t timing) String() string {
	if t.compiled == 0 {
		return watch.Seconds(time.Since(t.start).Seconds())
	}
	return fmt.Sprintf("%s, after %s to compile", watch.Seconds((time.Since(t.start) - t.compiled).Seconds()), watch.Seconds(t.compiled.Seconds()))
}

func (s *Shell) execute(ctx context.Context, st sql.Statement) error {
	took := timing{start: time.Now()}
	return s.session.Run(st, catalog.NewLive(ctx, s.flags.Engine()), func(unit *compiler.Unit) (err error) {
		if unit.Idle() {
			return nil
		}
		flags, out := s.flagsFor(unit), s.outputFor(unit)
		grid, laidOut := out.(*grid)
		if laidOut {
			flags.Format = job.Tabs
		}
		if columns, rows := unit.Listed(); rows != nil {
			err = job.PrintTexts(out, flags.Format, columns, rows)
		} else {
			err = s.runJob(ctx, unit, flags, out, &took)
		}
		if err != nil {
			return err
		}
		var facts []string
		if s.timer {
			facts = append(facts, took.String())
		}
		if laidOut {
			width, _, _ := term.GetSize(int(os.Stdout.Fd()))
			facts = slices.Concat(grid.print(os.Stdout, width), facts)
		}
		if len(facts) > 0 {
			fmt.Fprintln(os.Stderr, strings.Join(facts, " · "))
		}
		return nil
	})
}

// flagsFor leaves out the tables and parameters that a statement does not have, which its
// job would take for mistakes.
func (s *Shell) flagsFor(unit *compiler.Unit) *job.Flags {
	flags := s.flags
	only := func(given job.Assignments, names []string) job.Assignments {
		given = maps.Clone(given)
		maps.DeleteFunc(given, func(name, _ string) bool {
			return !slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
		})
		return given
	}
	flags.Tables, flags.Params = only(flags.Tables, unit.TableNames()), only(flags.Params, unit.ParamNames())
	return &flags
}

// outputFor returns where a statement's rows go: into a grid if they must fit a terminal.
func (s *Shell) outputFor(unit *compiler.Unit) io.Writer {
	if len(unit.Programs) == 0 || s.flags.Format != job.Table {
		return os.Stdout
	}
	switch q := unit.Programs[0].Query; {
	case q.Write != nil && !q.Analyze:
		return os.Stdout
	case !isTerminal(os.Stdout) || q.Explain || q.Analyze:
		return &spaced{Shell: s}
	default:
		g := &grid{maxRows: s.maxRows}
		if q.Listed != nil {
			g.maxRows = max(g.maxRows, len(q.Listed))
		}
		for _, output := range q.Outputs {
			t := output.Column.T
			g.columns = append(g.columns, column{kind: strings.Map(harmless, strings.ToLower(t.String())), numeric: t.IsNumeric() || t.IsUnsigned()})
		}
		return g
	}
}

// harmless keeps the name of a struct's field from commanding the terminal.
func harmless(r rune) rune {
	if unicode.IsControl(r) {
		return unicode.ReplacementChar
	}
	return r
}

// spaced is standard output, with a blank line before each table but the first.
type spaced struct {
	*Shell
	begun bool
}

func (w *spaced) Write(text []byte) (int, error) {
	if !w.begun && w.printed && !w.attended {
		fmt.Println()
	}
	w.begun, w.printed = true, true
	return os.Stdout.Write(text)
}

func (s *Shell) runJob(ctx context.Context, unit *compiler.Unit, flags *job.Flags, out io.Writer, took *timing) error {
	return launch.Script(ctx, unit, flags, func(j launch.Job) error {
		if j.Unaligned = flags.Format == job.Tabs; j.Compiled {
			took.compiled = time.Since(took.start)
		}
		err := j.Run(ctx, j.Binary, flags.Args(), func(cmd *exec.Cmd) { cmd.Stdout = out })
		if failed, ok := errors.AsType[*exec.ExitError](err); ok && failed.Exited() {
			return errTold
		}
		return err
	})
}
