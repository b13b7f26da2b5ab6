// Package toolchain runs the go command: to build jobs against the embedded runtime,
// and to ask about users' modules.
package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Go runs the go command in a directory, with more environment variables, and returns
// what it printed. If it fails, the error holds its message.
func Go(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errNoGo
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, blameAge(ctx, dir, fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(stderr.String())))
	}
	return out, nil
}

// WriteFiles writes files, given by slash-separated paths, below a directory.
func WriteFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// ThisMachine is the environment that overrides a user's GOOS and GOARCH.
var ThisMachine = []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}

// Settings returns the environment and the flags with which all of a job is compiled.
func Settings() (env, flags []string) {
	env = []string{"CGO_ENABLED=0"}
	if os.Getenv("GOEXPERIMENT") == "" {
		env = append(env, "GOEXPERIMENT=simd")
	}
	// Jobs are stripped, so debugging data would only slow the compiler and the linker.
	return env, []string{"-buildvcs=false", "-trimpath", "-gcflags=all=-dwarf=false"}
}

// Link builds a job as a static binary.
func Link(ctx context.Context, dir string, env []string, output string, args ...string) error {
	settings, flags := Settings()
	_, err := Go(ctx, dir, append(settings, env...), slices.Concat([]string{"build", "-ldflags=-s -w", "-o", output}, flags, args)...)
	return err
}
