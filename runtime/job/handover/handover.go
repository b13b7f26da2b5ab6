// Package handover is how "rddc run" and "rddc shell" start a job. They compile a script's
// shape alone, so that one binary serves all scripts that differ in their constants, and
// hand it the rest in a file.
package handover

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Job is all that a binary needs beside its flags.
type Job struct {
	Literals []byte // from [Pack]
	Plans    string // for watch.Describe

	// Loaders has one for each of the script's tables that the job cannot itself load into
	// the cache. Rddc is the command whose subcommand "load" builds and runs one.
	Loaders map[int]*Loader
	Rddc    string

	Unaligned bool // tables are printed with tabs between their columns, for the caller to lay out
	Parent    int  // unless 0, the process that started it, and with which it ends

	// Load is set if the job is itself a loader.
	Load *Load
}

// A Loader is a program that writes the cached form of one table to its standard output.
type Loader struct {
	Files    map[string][]byte // of its main package
	Literals []byte
	Table    int // among those of its script
}

// A Load is one run of a Loader.
type Load struct {
	Loader
	Sources string // the fingerprint of the files that are to be loaded
	Outcome string // the file in which it says how it went
	Detail  bool   // with each of its tasks
}

// variable names the file.
const variable = "RDDC_HANDOVER"

// Write returns the environment in which a process finds j. The process removes the file
// once it has read it; remove is for when it may not have.
func (j *Job) Write() (env []string, remove func(), err error) {
	file, err := os.CreateTemp("", "rddc-*.job")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _ = os.Remove(file.Name()) }
	_, err = file.Write(Encode(j))
	if err = errors.Join(err, file.Close()); err != nil {
		remove()
		return nil, nil, err
	}
	// Of two settings of one name, exec.Cmd takes the last, and getenv the first.
	env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, variable+"=") })
	return append(env, variable+"="+file.Name()), remove, nil
}

// Received returns the job that this process was handed. If there is none it exits.
var Received = sync.OnceValue(func() *Job {
	path := os.Getenv(variable)
	text, err := os.ReadFile(path)
	j := new(Job)
	if err == nil {
		err = Decode(text, j)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "only rddc can start this program: %v\n", err)
		os.Exit(2)
	}
	_ = os.Remove(path)
	return j
})

// Run hands j to a new process and waits for it. Set up may direct its input and output.
// If ctx ends, the process is interrupted, and killed if it takes long to clean up.
func (j *Job) Run(ctx context.Context, binary string, args []string, setUp func(*exec.Cmd)) error {
	j.Parent = os.Getpid()
	env, remove, err := j.Write()
	if err != nil {
		return err
	}
	defer remove()
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env, cmd.Stderr = env, os.Stderr
	cmd.Cancel = func() error {
		// Not WaitDelay, which would also drop the last output of a job whose reader is slow.
		time.AfterFunc(3*time.Second, func() { _ = cmd.Process.Kill() })
		// A terminal has sent it the same interrupt, and a second one would cut its cleaning short.
		time.AfterFunc(250*time.Millisecond, func() {
			if cmd.Process.Signal(os.Interrupt) != nil {
				_ = cmd.Process.Kill() // where there are no signals, or it has ended
			}
		})
		return nil
	}
	setUp(cmd)
	if err = cmd.Run(); err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Orphaned reports whether the job's Parent has ended. Windows does not tell.
func (j *Job) Orphaned() bool {
	return j.Parent != 0 && runtime.GOOS != "windows" && os.Getppid() != j.Parent
}

// Attend returns a context that also ends when the job's Parent does.
func (j *Job) Attend(ctx context.Context) context.Context {
	if j.Parent == 0 {
		return ctx
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for !j.Orphaned() {
			time.Sleep(200 * time.Millisecond)
		}
		cancel(errors.New("the process that started this job has ended"))
	}()
	return ctx
}
