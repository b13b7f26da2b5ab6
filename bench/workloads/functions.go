package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/race"
)

//go:embed testdata/server.go
var server []byte

// functions is a running program that calls generated functions when it is told to.
type functions struct {
	cmd     *exec.Cmd
	orders  io.WriteCloser
	replies *bufio.Reader
}

func startFunctions(data race.Folder, cacheDir, declarations string, queries []race.Query) (*functions, error) {
	list := []byte("package main\n\nfunc init() {\n")
	for _, q := range queries {
		list = fmt.Appendf(list, "\tserve(%q, %s)\n", q.Name, q.Name)
	}
	pkg, err := data.Package("functions", map[string][]byte{
		"server.go": server, "list.go": append(list, "}\n"...), "queries.sql": race.Script(declarations, queries),
	})
	if err != nil {
		return nil, err
	}
	build := race.Command("go", "build", "-C", pkg, "-o", data.Path("functions"))
	build.Env = append([]string{"GOEXPERIMENT=simd"}, os.Environ()...) // the caller's own counts
	for _, step := range []func() error{
		func() error { return data.Rddc(pkg, "analyze") }, func() error { return data.Rddc(pkg, "generate") }, build.Run,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	cmd := race.Command(data.Path("functions"), cacheDir)
	orders, errIn := cmd.StdinPipe()
	replies, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, err
	}
	return &functions{cmd, orders, bufio.NewReader(replies)}, cmd.Start()
}

func (f *functions) stop() error { return errors.Join(f.orders.Close(), f.cmd.Wait()) }

// ask gives an order, and returns the reply, which ends in a zero byte.
func (f *functions) ask(order string, q race.Query) (string, error) {
	if _, err := fmt.Fprintln(f.orders, order, q.Name); err != nil {
		return "", err
	}
	reply, err := f.replies.ReadString(0)
	return strings.TrimSuffix(reply, "\x00"), err
}

// rows returns a function's result as JSON Lines.
func (f *functions) rows(q race.Query) ([]byte, error) {
	reply, err := f.ask("rows", q)
	return []byte(reply), err
}

func (f *functions) side(q race.Query) race.Side {
	return race.Side{Name: "function", Run: func() (race.Result, error) {
		reply, err := f.ask("time", q)
		if err != nil {
			return race.Result{}, err
		}
		took, err := time.ParseDuration(reply)
		return race.Result{Took: took}, err
	}}
}
