package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/peterh/liner"

	"github.com/rddc/rddc/compiler/catalog"
	"github.com/rddc/rddc/compiler/sql"
)

const (
	firstPrompt = "rddc> "
	nextPrompt  = "  ..> "
)

// converse reads statements from the terminal until its user leaves.
func (s *Shell) converse(ctx context.Context) error {
	editor := liner.NewLiner()
	defer func() { _ = editor.Close() }() // puts the terminal back as it was
	defer restoreOnSignal(editor)()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	past := openHistory(editor)
	fmt.Fprintln(os.Stderr, "End a statement with a semicolon. For help, type .help")

	in, typed := new(input), ""
	editor.SetWordCompleter(func(line string, at int) (string, []string, string) {
		return complete(in.rest(), line, at, func() map[string][]string { return s.session.Columns(catalog.NewLive(ctx, s.flags.Engine())) })
	})
	for {
		prompt := nextPrompt
		if in.blank() {
			past.add(sql.OneLine(typed))
			in, typed, prompt = &input{name: "<shell>", line: 1}, "", firstPrompt
		}
		line, err := editor.Prompt(prompt)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			in = new(input)
			continue
		case errors.Is(err, io.EOF):
			fmt.Println()
			return nil
		case err != nil:
			return err
		}
		switch trimmed := strings.TrimSpace(line); {
		case prompt == firstPrompt && slices.Contains([]string{"exit", "quit", `\q`}, strings.ToLower(strings.TrimSuffix(trimmed, ";"))):
			return nil
		case prompt == firstPrompt && strings.HasPrefix(trimmed, "."):
			past.add(trimmed)
		default:
			typed += line + "\n"
		}
		if err := s.take(ctx, in, line); errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			fmt.Print("\r\x1b[J") // a job that was killed has left its bars
			fmt.Fprintln(os.Stderr, err)
			in = new(input)
		}
	}
}

// restoreOnSignal keeps a stray Ctrl-C from ending the shell, and has a signal that does end
// it leave the terminal usable.
func restoreOnSignal(editor *liner.State) (stop func()) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for received := range signals {
			if received != os.Interrupt {
				_ = editor.Close()
				os.Exit(1)
			}
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
