// Package shell is "rddc shell": it reads statements from a terminal or a pipe, and compiles
// each to a job of its own. Only declarations live in its process, so no query can take it down.
package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"

	"github.com/rddc/rddc/compiler"
	"github.com/rddc/rddc/runtime/job"
	"github.com/rddc/rddc/runtime/watch"
)

// A Shell is one session.
type Shell struct {
	flags   job.Flags
	session compiler.Session

	attended bool // by someone at a terminal
	timer    bool
	maxRows  int
	printed  bool // a table has been, so that the next needs a blank line before it
	failures int
	reading  int // how many files are being read, one within another
}

// These end the reading of a file or a pipe.
var (
	errQuit        = errors.New("quit")
	errInterrupted = errors.New("interrupted")
)

// Run reads some files and then standard input. Unless that is a terminal, it fails if any
// statement has.
func Run(ctx context.Context, flags job.Flags, paths []string) error {
	s := &Shell{flags: flags, session: compiler.NewSession(), maxRows: 40}
	s.attended = isTerminal(os.Stdin) && isTerminal(os.Stdout)
	var err error
	for i := 0; i < len(paths) && err == nil; i++ {
		err = s.readFile(ctx, paths[i])
	}
	switch {
	case s.attended && (err == nil || errors.Is(err, errInterrupted)):
		s.timer = true
		return s.converse(ctx)
	case err == nil:
		err = s.read(ctx, "<stdin>", os.Stdin)
	}
	switch {
	case err != nil && !errors.Is(err, errQuit):
		return err
	case s.failures > 0 && !s.attended:
		return fmt.Errorf("%s failed", watch.Quantity(s.failures, "statement"))
	}
	return nil
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Files that read each other would otherwise do so for ever.
const maxReading = 16

func (s *Shell) readFile(ctx context.Context, path string) error {
	if s.reading == maxReading {
		return fmt.Errorf("%s: files read each other more than %d deep", path, maxReading)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	s.reading++
	defer func() { s.reading, _ = s.reading-1, file.Close() }() // only read
	return s.read(ctx, path, file)
}

// read runs each statement as soon as it is whole. The last needs no semicolon.
func (s *Shell) read(ctx context.Context, name string, from io.Reader) error {
	in, lines := &input{name: name, line: 1}, bufio.NewScanner(from)
	lines.Buffer(nil, maxStatement)
	for lines.Scan() {
		if err := s.take(ctx, in, lines.Text()); err != nil {
			return err
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return in.tooLong()
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return s.attempt(ctx, func(ctx context.Context) error { return s.execute(ctx, in.flush()) })
}

// take adds a line to the input, and runs whatever that completes.
func (s *Shell) take(ctx context.Context, in *input, line string) error {
	if command, ok := strings.CutPrefix(strings.TrimSpace(line), "."); ok && in.blank() {
		in.add("")
		in.flush()
		return s.attempt(ctx, func(ctx context.Context) error { return s.command(ctx, command) })
	}
	if in.add(line); len(in.rest()) > maxStatement {
		return in.tooLong()
	}
	for statement := range in.statements {
		if err := s.attempt(ctx, func(ctx context.Context) error { return s.execute(ctx, statement) }); err != nil {
			return err
		}
	}
	return nil
}

// attempt calls f under a context that Ctrl-C ends. It prints any error of f's, and returns
// only one that is to end the reading.
func (s *Shell) attempt(ctx context.Context, f func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	switch err := f(ctx); {
	case ctx.Err() != nil && (err != nil || !s.attended):
		return errInterrupted
	case errors.Is(err, errQuit):
		return err
	case err != nil:
		if s.failures++; !errors.Is(err, errTold) {
			fmt.Fprintln(os.Stderr, err)
		}
	}
	return nil
}
