package oracle

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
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
	blamed := w.blame(queries, programs[0].Err)
	if len(blamed) == 0 {
		blamed = w.blameGo(programs[0].Err)
	}
	if len(blamed) == 0 {
		half := len(queries) / 2
		return append(w.Compile(queries[:half]), w.Compile(queries[half:])...)
	}
	var sound []string
	for i, query := range queries {
		if programs[i].Err = blamed[i]; blamed[i] == nil {
			sound = append(sound, query)
		}
	}
	built := w.Compile(sound)
	for i := range programs {
		if programs[i].Err == nil {
			programs[i], built = built[0], built[1:]
		}
	}
	return programs
}

func (w *Workshop) latest() string { return filepath.Join(w.Dir, "job"+strconv.Itoa(w.jobs)) }

func (w *Workshop) together(queries []string) []Program {
	if len(queries) == 0 {
		return nil
	}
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
	job = w.latest()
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
		if err := w.goOn(job, nil, "vet"); err != nil {
			return "", err
		}
	}
	if !w.Quick {
		_, err = output(w.Compiler, "build", job+".sql", "--cache-dir", w.Dir, "-o", job)
		return job, err
	}
	// As rddc builds, but for the second -gcflags, which applies to the job's own package alone.
	return job, w.goOn(job, []string{"CGO_ENABLED=0", "GOEXPERIMENT=simd", "GOGC=300"}, "build", "-buildvcs=false", "-trimpath",
		"-gcflags=all=-dwarf=false", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w", "-o", job)
}

// goOn runs the go command on a job's source, against the runtime in the checkout.
func (w *Workshop) goOn(job string, env []string, verb string, flags ...string) error {
	source, err := w.source(job)
	if err != nil {
		return err
	}
	root, err := Checkout()
	main := filepath.Join(w.Dir, "main.go")
	if err = errors.Join(err, os.WriteFile(job+".go", source, 0o600), os.WriteFile(main, []byte("package main\n\nfunc main() { script.Main() }\n"), 0o600)); err == nil {
		_, err = outputIn(env, "go", slices.Concat([]string{verb, "-C", root}, flags, []string{job + ".go", main})...)
	}
	return err
}

// Run returns what the program prints as JSON Lines.
func (p Program) Run(workers int, args ...string) ([]byte, error) {
	if p.Err != nil {
		return nil, p.Err
	}
	return p.runJob(workers, append(args, "--query", p.name))
}

func (p Program) runJob(workers int, args []string) ([]byte, error) {
	return output(p.job, slices.Concat(args, []string{"--format", "jsonl", "--workers", strconv.Itoa(workers),
		"--cache-dir", p.dir, "--memory-limit", "2GiB"})...)
}

// A Result is what Run returns.
type Result struct {
	Out []byte
	Err error
}

// RunAll is Run for each of the programs that Compile returned, with its own arguments.
// One process runs the queries of a job up to the first that fails, so put those last that may.
func RunAll(programs []Program, workers int, args [][]string) []Result {
	jobArgs, printed := map[string][]string{}, map[string]map[string][]byte{}
	for i, p := range programs {
		jobArgs[p.job] = append(jobArgs[p.job], args[i]...)
	}
	results := make([]Result, len(programs))
	for i, p := range programs {
		if printed[p.job] == nil && p.Err == nil {
			printed[p.job] = p.runWholeJob(workers, jobArgs[p.job])
		}
		var ran bool
		if results[i].Out, ran = printed[p.job][p.name]; !ran {
			results[i].Out, results[i].Err = p.Run(workers, args[i]...)
		}
	}
	return results
}

// runWholeJob returns the output of each query that came to its end, by name.
func (p Program) runWholeJob(workers int, args []string) map[string][]byte {
	path := fmt.Sprint(p.job, ".", workers, ".json")
	out, failure := p.runJob(workers, append(args, "--metrics", path))
	var metrics struct {
		Queries []struct {
			Name string
			Rows int
		}
	}
	printed := map[string][]byte{}
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &metrics) != nil {
		return printed // it crashed
	}
	for i, q := range metrics.Queries {
		if failure != nil && i == len(metrics.Queries)-1 {
			break
		}
		end := 0
		for range q.Rows {
			end += bytes.IndexByte(out[end:], '\n') + 1
		}
		printed[q.Name], out = out[:end], out[end:]
	}
	return printed
}

// Discard removes the binaries of some programs.
func Discard(programs []Program) {
	for _, p := range programs {
		_ = os.Remove(p.job) // several share one
	}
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

// Checkout returns the folder of rddc's own module, as it is found from where it is first asked for.
var Checkout = sync.OnceValues(func() (string, error) {
	root, err := output("go", "list", "-m", "-f", "{{.Dir}}/..")
	return strings.TrimSpace(string(root)), err
})

// BuildCompiler builds the rddc command of this checkout.
func BuildCompiler(binary string) error {
	root, err := Checkout()
	if err == nil {
		_, err = output("go", "build", "-C", root, "-o", binary, "./cmd/rddc")
	}
	return err
}
