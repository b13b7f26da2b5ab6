//go:build !unix

package main

import (
	"errors"
	"os"
	"os/exec"
)

// become runs the job, and exits as it does.
func become(binary string, args, env []string) error {
	cmd := exec.Command(binary, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(failed.ExitCode())
	}
	return err
}
