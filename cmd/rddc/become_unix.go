//go:build unix

package main

import (
	"syscall"
)

// become turns this process into the job, which so gets its signals and exit status.
func become(binary string, args, env []string) error {
	return syscall.Exec(binary, append([]string{"rddc run"}, args...), env)
}
