package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/rddc/rddc/compiler/diag"
	"github.com/rddc/rddc/compiler/sql"
)

// A command is a line that starts with a dot. It speaks to the shell, and is no SQL.
type command struct {
	names      string // its own, and then any that other shells have for it
	takes, doc string
	run        func(s *Shell, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{"help", "", "show this", (*Shell).help},
		{"quit exit", "", "leave, as Ctrl-D does", func(*Shell, context.Context, string) error { return errQuit }},
		{"tables", "", "the same as SHOW TABLES", func(s *Shell, ctx context.Context, _ string) error {
			return s.execute(ctx, sql.Statement{File: sql.File{Text: "SHOW TABLES"}, Line: 1})
		}},
		{"read", "FILE", "run the statements of a file", (*Shell).readFile},
		{"format mode", "table|csv|jsonl", "set the output format", func(s *Shell, _ context.Context, format string) error { return s.flags.Format.Set(format) }},
		{"maxrows", "N", "show at most N rows of a table on a terminal", (*Shell).setMaxRows},
		{"param", "NAME=VALUE", "give @NAME a value", func(s *Shell, _ context.Context, given string) error { return s.flags.Params.Set(given) }},
		{"report", "FILE.html|off", "write the report of each query that follows", func(s *Shell, _ context.Context, path string) error {
			if s.flags.Report = path; path == "off" {
				s.flags.Report = ""
			}
			return nil
		}},
		{"timer", "on|off", "say how long each statement takes", func(s *Shell, _ context.Context, state string) error {
			if state != "on" && state != "off" {
				return errors.New("want on or off")
			}
			s.timer = state == "on"
			return nil
		}},
	}
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, "."+strings.Fields(c.names)[0])
	}
	return names
}

func (s *Shell) command(ctx context.Context, line string) error {
	name, argument, _ := strings.Cut(strings.TrimSuffix(line, ";"), " ")
	argument = strings.TrimSpace(argument)
	for _, c := range commands() {
		if !slices.Contains(strings.Fields(c.names), name) {
			continue
		}
		if (argument == "") != (c.takes == "") {
			return errors.New(strings.TrimSpace("usage: ." + name + " " + c.takes))
		}
		if err := c.run(s, ctx, argument); err != nil {
			return fmt.Errorf(".%s: %w", name, err)
		}
		return nil
	}
	return fmt.Errorf("there is no command %q; %s", "."+name, cmp.Or(diag.DidYouMean("."+name, commandNames()), "see .help"))
}

func (s *Shell) help(context.Context, string) error {
	w := tabwriter.NewWriter(os.Stderr, 0, 0, 2, ' ', 0) // keeps its first error for Flush
	_, _ = fmt.Fprint(w, `A statement ends with a semicolon. Tab completes a name, and Ctrl-C stops a query.

  FROM 'visits.csv' LIMIT 5;	look at a file
  CREATE TABLE t LOCATION 'data/*.parquet';	name some files
  CACHE TABLE t;	load them into the column store, for later shells too
  SHOW TABLES; DESCRIBE t;	list the tables, or the columns of one
  EXPLAIN [ANALYZE] SELECT ...;	show a plan, and what it did

`)
	for _, c := range commands() {
		_, _ = fmt.Fprintf(w, "  .%s %s\t%s\n", strings.Fields(c.names)[0], c.takes, c.doc)
	}
	return w.Flush()
}

func (s *Shell) setMaxRows(_ context.Context, text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("want a number above 0")
	}
	s.maxRows = n
	return nil
}
