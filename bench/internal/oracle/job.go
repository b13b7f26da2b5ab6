package oracle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A Workshop compiles queries over one set of tables, many to a job.
type Workshop struct {
	Compiler string // the rddc command
	Dir      string // for scripts, jobs and cached tables
	Schema   string // the statements that declare the tables
	Vet      bool   // whether the generated Go must pass go vet
	Quick    bool   // whether to compile it without optimisation

	jobs int
}

// A Program is one query of a job, or the reason why it did not compile.
type Program struct {
	Err error

	job, name, dir string
}

// Compile returns a program for each query. One that fails does not stop the others.
func (w *Workshop) Compile(queries []string) []Program {
	programs := w.together(queries)
	if len(queries) < 2 || programs[0].Err == nil {
		return programs
	}
	// Most failures come before the slow part, which is Go's.
	var sound []string
	for i, query := range queries {
		job, err := w.write([]string{query})
		if err == nil {
			_, err = w.source(job)
		}
		if programs[i].Err = err; err == nil {
			sound = append(sound, query)
		}
	}
	var built []Program
	if half := len(sound) / 2; len(sound) == len(queries) {
		built = append(w.Compile(sound[:half]), w.Compile(sound[half:])...)
	} else if sound != nil {
		built = w.Compile(sound)
	}
	for i := range programs {
		if programs[i].Err == nil {
			programs[i], built = built[0], built[1:]
		}
	}
	return programs
}

func (w *Workshop) together(queries []string) []Program {
	job, err := w.build(queries)
	programs := make([]Program, len(queries))
	for i := range programs {
		programs[i] = Program{Err: err, job: job, name: queryName(i), dir: w.Dir}
	}
	return programs
}

func queryName(i int) string { return "Q" + strconv.Itoa(i) }

func (w *Workshop) write(queries []string) (job string, err error) {
	w.jobs++
	job = filepath.Join(w.Dir, "job"+strconv.Itoa(w.jobs))
	script := bytes.NewBufferString(w.Schema)
	for i, query := range queries {
		fmt.Fprintf(script, "\n-- name: %s :many\n%s;", queryName(i), query)
	}
	return job, os.WriteFile(job+".sql", script.Bytes(), 0o600)
}

func (w *Workshop) source(job string) ([]byte, error) {
	return output(w.Compiler, "explain", "--go", job+".sql", "--cache-dir", w.Dir)
}

func (w *Workshop) build(queries []string) (job string, err error) {
	if job, err = w.write(queries); err != nil {
		return "", err
	}
	if w.Vet {
		if err := w.vet(job); err != nil {
			return "", err
		}
	}
	var env []string
	if w.Quick { // such flags apply to the job's own package alone
		env = append(env, "GOFLAGS='-gcflags=-N -l'")
	}
	_, err = outputIn(env, w.Compiler, "build", job+".sql", "--cache-dir", w.Dir, "-o", job)
	return job, err
}

func (w *Workshop) vet(job string) error {
	source, err := w.source(job)
	if err != nil {
		return err
	}
	root, err := Checkout()
	if err == nil {
		err = os.WriteFile(job+".go", source, 0o600)
	}
	if err == nil {
		_, err = output("go", "vet", "-C", root, job+".go")
	}
	return err
}

// Run returns what the program prints as JSON Lines.
func (p Program) Run(workers int, args ...string) ([]byte, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	return output(p.job, append(args, "--query", p.name, "--format", "jsonl", "--workers", strconv.Itoa(workers),
		"--cache-dir", p.dir, "--memory-limit", "2GiB")...)
}

// A command that takes longer than this is taken to hang.
const patience = 5 * time.Minute

// output runs a command. Its error holds what the command complained of.
func output(command string, args ...string) ([]byte, error) { return outputIn(nil, command, args...) }

// outputIn is output with more environment variables.
func outputIn(env []string, command string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, command, args...)
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(command), args[0], err, exit.Stderr)
	}
	return out, err
}

// Checkout returns the folder of rddc's own module.
func Checkout() (string, error) {
	root, err := output("go", "list", "-m", "-f", "{{.Dir}}/..")
	return strings.TrimSpace(string(root)), err
}

// BuildCompiler builds the rddc command of this checkout.
func BuildCompiler(binary string) error {
	root, err := Checkout()
	if err == nil {
		_, err = output("go", "build", "-C", root, "-o", binary, "./cmd/rddc")
	}
	return err
}
