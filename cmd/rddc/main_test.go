package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/rddc/rddc/compiler/toolchain"
)

// installed is a folder outside the checkout that holds the built command, and the
// cache directory that all scripts share.
var installed string

func TestMain(m *testing.M) {
	var err error
	if installed, err = os.MkdirTemp("", "rddc"); err == nil {
		_, err = toolchain.Go(context.Background(), "", nil, "build", "-trimpath", "-o", installed, ".")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(installed) }()
	m.Run()
}

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		Setup:               setUp,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		UpdateScripts:       os.Getenv("UPDATE") == "1",
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "overwrite": overwrite, "private": private},
	})
}

func setUp(env *testscript.Env) error {
	settings, err := environment()
	for name, value := range settings {
		env.Setenv(name, value)
	}
	return err
}

// environment has the command, and the settings and caches of the real go command.
var environment = sync.OnceValues(func() (settings map[string]string, _ error) {
	out, err := toolchain.Go(context.Background(), "", nil,
		"env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOFLAGS", "GOTOOLCHAIN")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &settings); err != nil {
		return nil, err
	}
	settings["GOFLAGS"] += " -trimpath" // so that each module's copy of rddc is not compiled afresh
	settings["PATH"] = installed + string(os.PathListSeparator) + os.Getenv("PATH")
	settings["RDDC_SHARED"] = os.Getenv("RDDC_SHARED")
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		settings[name] = filepath.Join(installed, "home")
	}
	return settings, nil
})

// rddc returns the command as a script would run it, in a new folder.
func rddc(t *testing.T, args ...string) *exec.Cmd {
	settings, err := environment()
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute) // or a test that waits in vain would wait for ever
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, filepath.Join(installed, "rddc"), args...)
	cmd.Dir = t.TempDir()
	for name, value := range settings {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// exits STATUS COMMAND... runs a command that must fail with the status, say why on
// standard error, and print nothing else.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(failed.ExitCode()) != args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
	if ts.ReadFile("stdout") != "" || ts.ReadFile("stderr") == "" {
		ts.Fatalf("want a message on standard error alone")
	}
}

// overwrite FROM TO changes a file's contents in place, and keeps its modification time.
func overwrite(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[1])
	info, err := os.Stat(path)
	ts.Check(err)
	ts.Check(os.WriteFile(path, []byte(ts.ReadFile(args[0])), 0o666))
	ts.Check(os.Chtimes(path, info.ModTime(), info.ModTime()))
}

// private DIR checks that no other user has any right to a folder or to what is in it.
func private(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.Walk(ts.MkAbs(args[0]), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			return fmt.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}
